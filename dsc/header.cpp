#include "dsc/header.h"

#include "support/error.h"

#include <algorithm>
#include <cstring>

namespace uncache::dsc {

Header Header::read(ByteView file) {
  if (file.empty())
    throw Error("it is empty");
  if (!has_magic(file))
    throw Error("it is not a dyld shared cache");
  const auto size = file.named("header").read<std::uint32_t>(offsetof(Header, mappingOffset));
  if (size < offsetof(Header, unused_20) || size % 4 != 0)
    throw Error("its header has the impossible size {:#x}", size);
  if (size > file.size())
    throw Error("it is cut short: its header alone has {} bytes, and the file {}", size, file.size());
  Header header{};
  std::memcpy(&header, file.bytes().data(), std::min<std::size_t>(size, sizeof header));
  return header;
}

macho::Cpu Header::cpu_from_magic() const {
  using macho::Cpu;
  const std::string_view text(magic.data(), magic.size());
  if (text.contains("arm64_32"))
    return {Cpu::arm64_32, 1};
  if (text.contains("arm64"))
    return {Cpu::arm64, text.contains("arm64ex1") ? 12U : text.contains("arm64e") ? 2U : 0U};
  if (text.contains("x86_64"))
    return {Cpu::x86_64, text.contains("x86_64h") ? 8U : 3U};
  throw Error("its architecture is unknown: the magic is \"{}\"", text.substr(0, text.find('\0')));
}

} // namespace uncache::dsc
