#pragma once

#include "symbols/query/scope.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace uncache::disasm {

/// What references are sought to.
struct Sought {
  std::vector<Address> addresses{}; ///< in ascending order
  /// In one image, an import or a selector may have no address, and is known by its name.
  std::vector<std::string> imports{};
  std::optional<std::string> selector{};
  /// The fields that lead from the sought CFStrings to their own characters, in ascending order.
  std::vector<Address> cfstring_fields{};

  [[nodiscard]] bool has(Address address) const {
    return !addresses.empty() && address - addresses.front() <= addresses.back() - addresses.front() &&
           std::ranges::binary_search(addresses, address);
  }
  [[nodiscard]] bool is_part_of_cfstring(Address slot) const {
    return std::ranges::binary_search(cfstring_fields, slot);
  }
};

// Each throws if the scope has no such thing.

/// An address, a name in any spelling, `_objc_msgSend$` and a selector, or `@selector(...)`.
[[nodiscard]] Sought seek_symbol(symbols::Scope& scope, const std::string& query);
[[nodiscard]] Sought seek_selector(symbols::Scope& scope, const std::string& selector);
/// Every C string and CFString that has exactly this text.
[[nodiscard]] Sought seek_string(symbols::Scope& scope, const std::string& text);

} // namespace uncache::disasm
