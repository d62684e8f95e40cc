#include "symbols/query/symbol_list.h"

#include "symbols/exports.h"
#include "symbols/imports.h"

#include <array>
#include <map>
#include <utility>

namespace uncache::symbols {
namespace {

using Kind = ListedSymbol::Kind;
using ExportKind = macho::Export::Kind;

ListedSymbol listed_reexport(const macho::Image& image, std::string_view name, std::uint64_t ordinal) {
  ListedSymbol symbol{Kind::reexported, name};
  if (ordinal - 1 < image.dependencies.size())
    symbol.library = image.dependencies[ordinal - 1].path;
  if (const auto definition = find_export(image, name)) {
    symbol.address = definition->address;
    symbol.definer = definition->image;
  }
  return symbol;
}

/// Apple's extractor drops the export trie, which leaves the symbol table to say these.
void for_each_sectionless_symbol(const macho::Image& image, const SymbolVisitor& visit) {
  const macho::SymbolTable table = image.symbols();
  for (std::uint32_t i = 0; i < table.size(); ++i)
    if (const macho::Symbol symbol = table.unnamed(i); symbol.is(macho::n_indr))
      visit({Kind::reexported, table.name(i)});
    else if (symbol.is(macho::n_abs) && symbol.is_external())
      visit({.kind = Kind::exported, .name = table.name(i), .address = symbol.value, .definer = &image});
}

} // namespace

std::string_view to_string(Kind kind) {
  return std::array{"export", "reexport", "local", "method", "import"}[std::to_underlying(kind)];
}

void for_each_definition(const NameTable& names, const SymbolVisitor& visit) {
  const macho::Image& image = names.code().image();
  std::map<std::string, macho::Export, std::less<>> unusual;
  image.exports().for_each([&](std::string_view name, const macho::Export& found) {
    if (found.kind != ExportKind::regular && found.kind != ExportKind::thread_local_variable)
      unusual.emplace(name, found);
  });

  for (const NamedAddress& named : names.all()) {
    const Kind kind = std::array{Kind::exported, Kind::local, Kind::method}[std::to_underlying(named.source)];
    // The symbol table gives the resolver of a function that has one, but callers get the stub that the trie gives.
    const auto found = kind == Kind::exported ? unusual.find(named.name) : unusual.end();
    const bool has_resolver = found != unusual.end() && found->second.kind == ExportKind::resolver;
    visit({kind, named.name, has_resolver ? found->second.address : named.address, {}, &image});
  }
  for (const auto& [name, found] : unusual)
    if (found.kind == ExportKind::absolute)
      visit({Kind::exported, name, found.address, {}, &image});
    else if (found.kind == ExportKind::reexport)
      visit(listed_reexport(image, name, found.ordinal));
  if (image.exports().bytes().empty())
    for_each_sectionless_symbol(image, visit);
}

void for_each_import(const macho::Image& image, const SymbolVisitor& visit) {
  const ImportTable imports(image);
  for (const Import& import : imports.all()) {
    const bool is_defined = import.definition && !import.is_missing;
    visit({Kind::imported, import.name, is_defined ? std::optional(import.definition->address) : std::nullopt,
           imports.library_of(import.ordinal), is_defined ? import.definition->image : nullptr, import.weak});
  }
}

} // namespace uncache::symbols
