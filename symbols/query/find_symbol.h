#pragma once

#include "symbols/query/scope.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// From what a user types to definitions.
namespace uncache::symbols {

struct Found {
  const macho::Image* image = nullptr; ///< the definer, which after a re-export lies outside the scope
  Address address = 0;
  std::string symbol{}; ///< as the symbol table spells it; empty for an address that find_definitions was given
};

/// Hexadecimal: `0x1800a4000`, `1800A4000` or `sub_1800a4000`. Nothing if it is not meant as a number.
[[nodiscard]] std::optional<Address> parse_address(std::string_view text);

/// The definitions of each name, which may be spelled as in the symbol table, without the leading underscore, demangled
/// (whole, or without scopes and parameters), or as `-[Class selector]` with or without its category.
/// Only the closest spelling that is found counts, and an export hides local symbols unless `with_hidden` is set.
[[nodiscard]] std::vector<std::vector<Found>> find_symbols(Scope& scope, std::span<const std::string> names,
                                                           bool with_hidden = false);

/// The message for a name that was not found, with the nearest names. It reads every symbol of the scope.
[[nodiscard]] std::string no_such_symbol(Scope& scope, std::string_view name);

/// For one address or name; never empty. Throws if the address is not mapped or the name is unknown.
/// `image` is null for an address that lies in none, such as that of an island or a shared GOT.
[[nodiscard]] std::vector<Found> find_definitions(Scope& scope, const std::string& query);

} // namespace uncache::symbols
