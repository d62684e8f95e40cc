#include "disasm/sought.h"

#include "support/escape.h"
#include "support/suggest.h"
#include "symbols/imports.h"
#include "symbols/name_table.h"
#include "symbols/query/find_symbol.h"
#include "symbols/query/name_matcher.h"
#include "symbols/query/strings.h"

#include <utility>

namespace uncache::disasm {
namespace {

using symbols::StringLiteral;

std::vector<Address> in_order(std::vector<Address> addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  return addresses;
}

std::vector<Address> find_strings(symbols::Scope& scope, StringLiteral::Kind kind, std::string_view text) {
  std::vector<Address> all;
  scope.for_each(
      [&](const macho::Image& image) {
        std::vector<Address> own;
        symbols::for_each_string(image, kind, {}, [&](const StringLiteral& string) {
          if (string.text == text)
            own.push_back(string.address);
        });
        return own;
      },
      [&](const std::vector<Address>& own) { all.append_range(own); });
  return in_order(std::move(all));
}

/// The image's imports that answer to `query` in the closest spelling. Those that do not go to `nearest`.
Sought seek_import(const macho::Image& image, std::string_view query, Suggestions& nearest) {
  const symbols::ImportTable table(image);
  const symbols::NameMatcher matcher(std::span(&query, 1));
  auto closest = symbols::NameMatcher::Spelling::source;
  Sought sought;
  for (const symbols::Import& import : table.all()) {
    nearest.consider(import.name);
    for (const symbols::NameMatcher::Match match : matcher.match(import.name)) {
      if (match.spelling > closest)
        continue;
      if (std::exchange(closest, match.spelling) != match.spelling)
        sought = {};
      sought.imports.emplace_back(import.name);
      if (import.definition && &import.definition->image->space() == &image.space() && !import.is_missing)
        sought.addresses.push_back(import.definition->address);
    }
  }
  sought.addresses = in_order(std::move(sought.addresses));
  return sought;
}

Sought seek_definitions(const macho::AddressSpace& space, const std::vector<symbols::Found>& definitions) {
  std::vector<Address> addresses;
  for (const symbols::Found& found : definitions)
    if (found.image == nullptr || &found.image->space() == &space)
      addresses.push_back(space.canonical(found.address));
  return {in_order(std::move(addresses))};
}

Sought seek_in_image(symbols::Scope& scope, const macho::Image& image, const std::string& query) {
  if (const auto address = symbols::parse_address(query)) // it may lie in the cache that a file was taken from
    return {{image.space().canonical(*address)}};
  Suggestions imports(query);
  if (Sought sought = in_context(image.name(), [&] { return seek_import(image, query, imports); });
      !sought.imports.empty())
    return sought;
  const std::vector<symbols::Found> own = symbols::find_symbols(scope, std::span(&query, 1)).front();
  if (!own.empty())
    return seek_definitions(image.space(), own);
  if (imports.hint().empty())
    throw Error("{}", symbols::no_such_symbol(scope, query));
  throw Error("{} has no symbol {}{}", image.name(), query, imports.hint());
}

bool has_symbol(const macho::Image& image, std::string_view name) {
  bool found = false;
  symbols::for_each_defined_symbol(image, [&](const macho::Symbol& symbol) { found |= symbol.name == name; });
  return found;
}

constexpr std::string_view selector_stub = "_objc_msgSend$";

} // namespace

Sought seek_symbol(symbols::Scope& scope, const std::string& query) {
  constexpr std::string_view directive = "@selector(";
  if (query.starts_with(selector_stub) || query.starts_with(selector_stub.substr(1)))
    return seek_selector(scope, query.substr(query.find('$') + 1));
  if (query.starts_with(directive) && query.ends_with(')'))
    return seek_selector(scope, query.substr(directive.size(), query.size() - directive.size() - 1));
  if (const macho::Image* image = scope.sole_image())
    return seek_in_image(scope, *image, query);
  return seek_definitions(scope.space(), symbols::find_definitions(scope, query));
}

Sought seek_selector(symbols::Scope& scope, const std::string& selector) {
  Sought sought{.addresses = find_strings(scope, StringLiteral::Kind::selector, selector), .selector = selector};
  const macho::Image* image = scope.sole_image();
  if (sought.addresses.empty() && (image == nullptr || !has_symbol(*image, std::string(selector_stub) + selector)))
    throw Error("{} has no selector {}", scope.name(), selector);
  return sought;
}

Sought seek_string(symbols::Scope& scope, const std::string& text) {
  Sought sought{find_strings(scope, StringLiteral::Kind::cstring, text)};
  for (const Address object : find_strings(scope, StringLiteral::Kind::cfstring, text)) {
    sought.addresses.push_back(object);
    sought.cfstring_fields.push_back(object + (2 * scope.space().cpu().pointer_size()));
  }
  if (sought.addresses.empty())
    throw Error("{} has no string that is exactly {}; `uncache strings --match` finds parts", scope.name(),
                c_quoted(text));
  sought.addresses = in_order(std::move(sought.addresses));
  return sought;
}

} // namespace uncache::disasm
