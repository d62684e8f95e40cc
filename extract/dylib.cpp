#include "extract/dylib.h"

#include <algorithm>

namespace uncache::extract {

Dylib::Dylib(const dsc::Cache& from, const macho::Image& image, symbols::ExportMemo* memo)
    : cache(from), source(image), resolver(image, memo), imports(resolver.imports()), annex(image.cpu),
      indirect_symbols(image) {
  std::vector<Range> segments;
  std::uint64_t data_size = 0, code_size = 0;
  for (const macho::Segment& segment : image.segments)
    if (segment.is_own && segment.range.size != 0) {
      segments.push_back(segment.range);
      const std::uint64_t size = cache.bytes(segment.range, "segment").size();
      ((segment.protection & macho::vm_prot_execute) == 0 ? data_size : code_size) += size;
    }
  std::ranges::sort(segments, {}, &Range::start);
  constexpr std::uint64_t code_per_patch = 128; // generous: room that is never touched costs nothing
  patches.reserve(code_size / code_per_patch);
  added_pointers.reserve(imports.all().size());
  pointers.reserve(data_size / image.cpu.pointer_size());
  for (const Range segment : segments)
    cache.collect_pointers(segment, pointers);
}

macho::Pointer* Dylib::pointer_at(Address slot) {
  const auto found = std::ranges::lower_bound(pointers, slot, {}, &macho::Fixup::slot);
  return found != pointers.end() && found->slot == slot ? &found->pointer : nullptr;
}

std::span<macho::Fixup> Dylib::pointers_in(Range range) {
  const auto found = macho::fixups_in(pointers, range);
  return std::span(pointers).subspan(found.data() - pointers.data(), found.size());
}

void Dylib::set_plain(Address slot, std::uint64_t value) {
  set_word(slot, static_cast<std::uint32_t>(value));
  if (source.cpu.pointer_size() == 8)
    set_word(slot + 4, static_cast<std::uint32_t>(value >> 32));
}

SymbolIndex Dylib::add_symbol(AddedSymbol symbol) {
  added_symbols.push_back(std::move(symbol));
  return static_cast<SymbolIndex>(source.symbols().size() + added_symbols.size() - 1);
}

} // namespace uncache::extract
