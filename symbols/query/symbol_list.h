#pragma once

#include "macho/image.h"
#include "symbols/name_table.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace uncache::symbols {

struct ListedSymbol {
  /// A method is a function that has no symbol, named from Objective-C metadata.
  enum class Kind : std::uint8_t { exported, reexported, local, method, imported };

  Kind kind = Kind::exported;
  std::string_view name;
  std::optional<Address> address{};          ///< of the definition, which may be in another image
  std::optional<std::string_view> library{}; ///< the dependency that it is imported or re-exported from
  const macho::Image* definer = nullptr;
  bool weak = false; ///< of an import: it may be missing at run time
};

[[nodiscard]] std::string_view to_string(ListedSymbol::Kind kind);

/// A name is valid during the call only.
using SymbolVisitor = std::function<void(const ListedSymbol&)>;

/// What the image defines, in address order, and then its absolute symbols and what it re-exports by name.
void for_each_definition(const NameTable& names, const SymbolVisitor& visit);
/// In the symbol table's order.
void for_each_import(const macho::Image& image, const SymbolVisitor& visit);

} // namespace uncache::symbols
