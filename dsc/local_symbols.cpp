#include "dsc/cache.h"
#include "dsc/tables.h"

#include "support/error.h"

namespace uncache::dsc {

LocalSymbols::LocalSymbols(const Cache& cache) {
  const Subcache& file = cache.files().back().is_symbols ? cache.files().back() : cache.files().front();
  if (!file.fault.empty())
    return;
  const Header header = Header::read(file.bytes);
  if (header.localSymbolsSize == 0)
    return;
  in_context(file.path.string(), [&] {
    const ByteView block = file.bytes.named("local symbols").slice(header.localSymbolsOffset, header.localSymbolsSize);
    const auto field = [&](unsigned index) { return block.read<std::uint32_t>(4 * index); };
    const unsigned pointer_size = cache.cpu().pointer_size();
    const unsigned record_size = macho::SymbolTable::record_size(pointer_size);
    const ByteView records = block.table(field(0), field(1), record_size);
    const ByteView strings = block.slice(field(2), field(3));

    // The narrow key is a file offset, but of a cache in one file, where it equals the distance from the base.
    const bool wide = cache.header().reaches(offsetof(Header, subCacheArrayCount));
    for (ByteCursor entries(block.table(field(4), field(5), wide ? 16 : 12)); !entries.at_end();) {
      const Address image = cache.base() + (wide ? entries.read<std::uint64_t>() : entries.read<std::uint32_t>());
      const std::uint64_t first = entries.read<std::uint32_t>();
      const auto count = entries.read<std::uint32_t>();
      tables_.insert(image, {records.table(first * record_size, count, record_size), strings, pointer_size});
    }
  });
}

macho::SymbolTable LocalSymbols::of(Address image) const {
  const macho::SymbolTable* table = tables_.find(image);
  return table != nullptr ? *table : macho::SymbolTable();
}

} // namespace uncache::dsc
