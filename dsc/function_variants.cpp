#include "dsc/cache.h"
#include "dsc/tables.h"

#include "support/error.h"

#include <algorithm>

namespace uncache::dsc {
namespace {

struct FunctionVariantEntry {
  std::uint64_t fixupLocVmAddr, functionVariantTableVmAddr, dylibHeaderVmAddr;
  std::uint32_t attributes;
  std::uint16_t targetDylibIndex, functionVariantTableSizeDiv4;
};

/// The last row of a table is its default: an offset in the image, or the index of another table.
std::uint64_t default_variant(ByteView tables, std::uint64_t index) {
  constexpr int deepest = 16;
  for (int depth = 0; depth < deepest; ++depth) {
    const ByteView table = tables.from(tables.read<std::uint32_t>(4 + (4 * index)));
    const auto row = table.read<std::uint32_t>(8 * std::uint64_t{table.read<std::uint32_t>(4)});
    index = bits(row, 0, 31);
    if (bits(row, 31, 1) == 0)
      return index;
  }
  throw Error("function variants: the tables refer to each other in a cycle");
}

} // namespace

std::vector<macho::Fixup> read_variant_slots(const Cache& cache) {
  const Header& header = cache.header();
  const ByteView info =
      cache.bytes({header.functionVariantInfoAddr, header.functionVariantInfoSize}, "function variants");
  if (info.size() < 8 || info.read<std::uint32_t>(0) != 1)
    return {};
  std::vector<macho::Fixup> slots;
  for (ByteCursor entries(info.table(8, info.read<std::uint32_t>(4), sizeof(FunctionVariantEntry)));
       !entries.at_end();) {
    const auto entry = entries.read<FunctionVariantEntry>();
    const ByteView tables = cache.bytes(
        {entry.functionVariantTableVmAddr, 4 * std::uint64_t{entry.functionVariantTableSizeDiv4}}, "function variants");
    macho::Pointer pointer{entry.dylibHeaderVmAddr + default_variant(tables, bits(entry.attributes, 0, 12))};
    if (bits(entry.attributes, 12, 1) != 0)
      pointer.signing.set(bits(entry.attributes, 16, 16), bits(entry.attributes, 13, 1), bits(entry.attributes, 14, 2));
    slots.push_back({entry.fixupLocVmAddr, pointer});
  }
  std::ranges::sort(slots, {}, &macho::Fixup::slot);
  return slots;
}

} // namespace uncache::dsc
