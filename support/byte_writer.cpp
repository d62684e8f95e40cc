#include "support/byte_writer.h"

#include <tuple>

namespace uncache {

void ByteWriter::reserve(std::uint64_t size) {
  if (size <= room_.size())
    return;
  room_.resize(size_);
  room_.resize_and_overwrite(std::max<std::uint64_t>(size, 64), [](char*, std::size_t all) { return all; });
}

void ByteWriter::overwrite_bytes(std::uint64_t offset, std::string_view text) {
  std::ignore = ByteView(bytes(), "output").slice(offset, text.size());
  std::ranges::copy(text, room_.data() + offset);
}

} // namespace uncache
