#pragma once

#include "macho/image.h"
#include "support/lazy.h"
#include "symbols/code_map.h"

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::symbols {

/// The symbol, if the image defines it in one of its sections. That leaves out the `<redacted>` ones, and those that
/// the builder left outside their section.
[[nodiscard, gnu::always_inline]] inline std::optional<macho::Symbol>
defined_symbol(const macho::Image& image, const macho::SymbolTable& table, std::uint32_t index) {
  macho::Symbol symbol = table.unnamed(index);
  if (!symbol.is(macho::n_sect) || symbol.section - 1U >= image.sections.size())
    return std::nullopt;
  // A label may stand at the very end, and the header's symbol counts as part of the first section.
  const Range section = image.sections[symbol.section - 1].range;
  if (symbol.value != image.address() && (section.size == 0 || symbol.value - section.start > section.size))
    return std::nullopt;
  symbol.name = table.name(index);
  return symbol.name.empty() || symbol.name == "<redacted>" ? std::nullopt : std::optional(symbol);
}

/// Calls `visit` with each such symbol, the local ones that a cache keeps elsewhere included.
void for_each_defined_symbol(const macho::Image& image, const std::function<void(const macho::Symbol&)>& visit);

struct NamedAddress {
  Address address = 0;
  std::string_view name;
  enum class Source : std::uint8_t { exported, local, objc_method } source = Source::exported;
};

/// What the addresses of one image are called. Objective-C metadata names the methods that have no symbol.
class NameTable {
public:
  explicit NameTable(const macho::Image& image);

  [[nodiscard]] const CodeMap& code() const { return code_; }
  /// Of several names for one address: an export before a local, then the first in alphabetical order.
  [[nodiscard]] std::optional<std::string_view> name_at(Address address) const;
  /// The symbol that `address` lies in: the nearest at or before it in the same section, unless a function that has no
  /// name starts in between.
  [[nodiscard]] std::optional<NamedAddress> enclosing(Address address) const;
  /// The symbols, and the methods that have none, in address order.
  [[nodiscard]] std::vector<NamedAddress> all() const;
  /// Those methods alone.
  [[nodiscard]] const std::vector<NamedAddress>& methods() const;

private:
  struct Names {
    std::vector<NamedAddress> sorted;
    std::deque<std::string> made; ///< holds the names that are not views of the image
  };

  const macho::Image* image_;
  CodeMap code_;
  Names symbols_;
  Lazy<Names> methods_;
};

} // namespace uncache::symbols
