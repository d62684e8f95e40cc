#include "extract/symbol_tables.h"

#include "symbols/name_table.h"

#include <unordered_set>

namespace uncache::extract {
namespace {

using macho::Symbol;

class Builder {
public:
  Builder(const Dylib& dylib, Layout& layout)
      : dylib_(dylib), layout_(layout), source_(dylib.source.symbols()),
        new_index_(source_.size() + dylib.added_symbols.size(), macho::indirect_symbol_local) {
    std::uint8_t number = 0;
    for (const PlacedSegment& segment : layout.segments)
      for (const PlacedSection& section : segment.sections)
        if (section.is_listed) {
          listed_.push_back(section.header.range);
          ++number;
          if (section.source)
            new_section_[*section.source + 1] = number;
        }
  }

  SymbolTables build() && {
    constexpr std::uint64_t typical_name = 48;
    const macho::SymbolTable unmapped = dylib_.cache.unmapped_symbols(dylib_.source);
    const std::uint64_t expected = new_index_.size() + unmapped.size();
    out_.symbols.reserve(expected * sizeof(macho::Nlist<std::uint64_t>));
    out_.strings.reserve(expected * typical_name);
    out_.strings.c_string(" "); // as the linker starts it

    add_defined(unmapped, false);
    add_defined(source_, false);
    add_extra(true);
    out_.locals = count_;
    add_defined(source_, true);
    add_from_trie();
    out_.exports = count_ - out_.locals;
    for (const symbols::Import& import : dylib_.imports.all()) {
      Symbol symbol = source_.unnamed(import.symbol);
      symbol.name = import.name;
      new_index_[import.symbol] = add(symbol);
    }
    add_extra(false);
    out_.imports = count_ - out_.locals - out_.exports;
    add_indirect_symbols();
    return std::move(out_);
  }

private:
  std::uint32_t add_string(std::string_view text) {
    const std::uint64_t offset = out_.strings.size();
    if (offset > INT32_MAX / 2)
      throw Error("its symbols' names have more than 1 GiB");
    out_.strings.c_string(text);
    return static_cast<std::uint32_t>(offset);
  }

  std::uint32_t add(const Symbol& symbol) {
    const std::uint32_t name = add_string(symbol.name);
    if (dylib_.source.cpu.pointer_size() == 8)
      out_.symbols.write(
          macho::Nlist<std::uint64_t>{name, symbol.type, symbol.section, symbol.description, symbol.value});
    else
      out_.symbols.write(macho::Nlist<std::uint32_t>{name, symbol.type, symbol.section, symbol.description,
                                                     static_cast<std::uint32_t>(symbol.value)});
    return count_++;
  }

  [[nodiscard]] std::uint8_t section_of(Address address) const {
    const auto found = std::ranges::find_if(listed_, [&](Range range) { return range.contains(address); });
    return found == listed_.end() ? 0 : static_cast<std::uint8_t>(found - listed_.begin() + 1);
  }

  void add_defined(const macho::SymbolTable& table, bool external) {
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      if (table.unnamed(i).is_external() != external)
        continue;
      auto symbol = symbols::defined_symbol(dylib_.source, table, i);
      if (!symbol || listed_.empty())
        continue;
      symbol->section = std::max<std::uint8_t>(new_section_[symbol->section], 1);
      const std::uint32_t index = add(*symbol);
      if (&table == &source_)
        new_index_[i] = index;
    }
  }

  void add_extra(bool locals) {
    for (std::size_t i = 0; i < dylib_.added_symbols.size(); ++i) {
      const AddedSymbol& extra = dylib_.added_symbols[i];
      const Address address = dylib_.annex.final_address(extra.address.value_or(0));
      if (locals && extra.address && section_of(address) != 0)
        add({extra.name, address, macho::n_sect | macho::n_pext, section_of(address)});
      else if (!locals && !extra.address)
        new_index_[source_.size() + i] =
            add({extra.name, 0, macho::n_ext, 0, static_cast<std::uint16_t>(extra.ordinal << 8)});
    }
  }

  // The builder drops absolute symbols and re-exports from the symbol table, and `strip` may have dropped others.
  void add_from_trie() {
    using enum macho::Export::Kind;
    const std::uint32_t listed = count_ - out_.locals;
    std::uint32_t defined = 0;
    dylib_.source.exports().for_each([&](std::string_view name, const macho::Export& found) {
      if (found.kind == absolute)
        add({name, found.address, macho::n_abs | macho::n_ext});
      else if (found.kind == reexport)
        add({name, add_string(found.imported_name.empty() ? name : found.imported_name), macho::n_indr | macho::n_ext});
      else
        ++defined;
    });
    if (defined <= listed)
      return;
    std::unordered_set<std::string_view> known;
    for (std::uint32_t i = 0; i < source_.size(); ++i)
      if (source_.unnamed(i).is_external())
        known.insert(source_.name(i));
    dylib_.source.exports().for_each([&](std::string_view name, const macho::Export& found) {
      if (found.kind != absolute && found.kind != reexport && !known.contains(name) && section_of(found.address) != 0)
        add({name, found.address, macho::n_sect | macho::n_ext, section_of(found.address),
             found.weak ? macho::n_weak_def : std::uint16_t{0}});
    });
  }

  [[nodiscard]] std::uint32_t indirect_entry(const PlacedSection& section, std::uint64_t offset) const {
    const Address address =
        (section.added ? Annex::provisional_start(*section.added) : section.header.range.start) + offset;
    const auto repaired = dylib_.indirect_symbols.find(address);
    const SymbolIndex symbol =
        repaired ? *repaired : dylib_.source.indirect_symbol(address).value_or(macho::indirect_symbol_abs);
    if (symbol < new_index_.size())
      return new_index_[symbol];
    return symbol == macho::indirect_symbol_local ? symbol : macho::indirect_symbol_abs;
  }

  void add_indirect_symbols() {
    for (PlacedSegment& segment : layout_.segments)
      for (PlacedSection& section : segment.sections) {
        macho::Section& header = section.header;
        const unsigned stride =
            header.type() != macho::s_regular && section.is_listed ? dylib_.source.indirect_stride(header) : 0;
        if (stride == 0)
          continue;
        header.first_indirect = static_cast<std::uint32_t>(out_.indirect.size() / 4);
        for (std::uint64_t offset = 0; offset + stride <= header.range.size; offset += stride)
          out_.indirect.write(indirect_entry(section, offset));
      }
  }

  const Dylib& dylib_;
  Layout& layout_;
  macho::SymbolTable source_;
  std::vector<std::uint32_t> new_index_;
  std::array<std::uint8_t, 256> new_section_{};
  std::vector<Range> listed_;
  SymbolTables out_;
  std::uint32_t count_ = 0;
};

} // namespace

SymbolTables build_symbol_tables(const Dylib& dylib, Layout& layout) { return Builder(dylib, layout).build(); }

} // namespace uncache::extract
