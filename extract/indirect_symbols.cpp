#include "extract/indirect_symbols.h"

namespace uncache::extract {

IndirectSymbols::IndirectSymbols(const macho::Headers& image) {
  const auto add = [&](Range range, bool is_stubs) {
    if (range.size != 0)
      tables_.push_back({range, is_stubs ? stub_size(image.cpu) : image.cpu.pointer_size()});
  };
  for (const macho::Section& section : image.sections)
    if (section.role == macho::Section::Role::got || section.role == macho::Section::Role::stubs)
      add(section.range, section.is_stubs());
  for (const Added kind : {Added::stubs, Added::auth_got, Added::got, Added::auth_ptr})
    add({Annex::provisional_start(kind), UINT32_MAX}, kind == Added::stubs);
}

void IndirectSymbols::set(Address address, SymbolIndex symbol) {
  for (Table& table : tables_)
    if (table.range.contains(address)) {
      const std::size_t index = static_cast<std::uint32_t>(address - table.range.start) / table.stride;
      if (index >= table.symbols.size())
        table.symbols.resize((2 * index) + 64, unset);
      table.symbols[index] = symbol;
      return;
    }
}

std::optional<SymbolIndex> IndirectSymbols::find(Address address) const {
  for (const Table& table : tables_)
    if (table.range.contains(address)) {
      const std::size_t index = static_cast<std::uint32_t>(address - table.range.start) / table.stride;
      return index < table.symbols.size() && table.symbols[index] != unset ? std::optional(table.symbols[index])
                                                                           : std::nullopt;
    }
  return std::nullopt;
}

} // namespace uncache::extract
