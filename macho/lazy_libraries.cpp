#include "macho/lazy_libraries.h"

#include "support/error.h"

namespace uncache::macho {
namespace {

/// dyld's LazyLoadDylibLinkEdit.
struct LazyLoadInfo {
  std::uint32_t loadPathOffset, flagImageOffset;
  std::uint16_t flags, pointerFormat;
  std::uint32_t chainStartImageOffset, symbolsCount, symbolStringArrayOffset;
};

constexpr std::uint64_t most_name_bytes = 16 << 20; // records that share their names would cost quadratic time

} // namespace

std::vector<LazyLibrary> lazy_libraries(const Image& image) {
  std::vector<LazyLibrary> libraries;
  std::uint64_t name_bytes = 0;
  for (const LoadCommand& command : image.commands) {
    if (command.type != lc_lazy_load_dylib_info)
      continue;
    const ByteView data = image.linkedit_data(command).named("lazily loaded library");
    const auto name_at = [&](std::uint32_t offset) {
      const std::string_view name = data.c_string(offset);
      name_bytes += name.size() + 1;
      if (name_bytes > most_name_bytes)
        throw Error("its lazily loaded libraries have more than {} MiB of names", most_name_bytes >> 20);
      return name;
    };
    const auto info = data.read<LazyLoadInfo>(0);
    LazyLibrary& library = libraries.emplace_back(name_at(info.loadPathOffset));
    for (ByteCursor offsets(data.table(info.symbolStringArrayOffset, info.symbolsCount, 4)); !offsets.at_end();)
      library.symbols.push_back(name_at(offsets.read<std::uint32_t>()));
  }
  return libraries;
}

} // namespace uncache::macho
