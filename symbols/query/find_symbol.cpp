#include "symbols/query/find_symbol.h"

#include "support/suggest.h"
#include "symbols/exports.h"
#include "symbols/name_table.h"
#include "symbols/query/name_matcher.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>

namespace uncache::symbols {
namespace {

using Spelling = NameMatcher::Spelling;

struct Hit {
  NameMatcher::Match match;
  Found found;
  bool is_exported = false;
};

/// The names that one pass over the images looks for.
struct Wanted {
  std::vector<std::string_view> names;
  std::vector<std::string> with_underscore;
  NameMatcher matcher{names};
};

using Pass = std::vector<Hit> (*)(const macho::Image&, const Wanted&, bool is_alone);

/// `_exit` is C's exit before it is C's _exit, even where only the second is exported. So a name that starts with an
/// underscore gets no further one until every symbol has been compared.
std::vector<Hit> search_exports(const macho::Image& image, const Wanted& wanted, bool is_alone) {
  std::vector<Hit> hits;
  const auto add = [&](NameMatcher::Match match, std::string_view symbol) {
    if (const auto definition = find_export(image, symbol))
      hits.push_back({match, {definition->image, definition->address, std::string(symbol)}, true});
  };
  const auto counts = [&](NameMatcher::Match match) {
    return match.spelling == Spelling::exact ||
           (match.spelling == Spelling::without_underscore && !wanted.names[match.name].starts_with('_'));
  };
  constexpr std::size_t bytes_per_export = 16;
  if (!is_alone && wanted.names.size() > 1 + (image.exports().bytes().size() / bytes_per_export)) {
    image.exports().for_each([&](std::string_view symbol, const macho::Export&) {
      for (const NameMatcher::Match match : wanted.matcher.match(symbol))
        if (counts(match))
          add(match, symbol);
    });
    return hits;
  }
  // In a whole cache, the libraries that this one re-exports have their own turn.
  for (std::size_t i = 0; i < wanted.names.size(); ++i)
    for (const Spelling spelling : {Spelling::exact, Spelling::without_underscore}) {
      const std::string_view symbol = spelling == Spelling::exact ? wanted.names[i] : wanted.with_underscore[i];
      if (counts({i, spelling}) && (is_alone || image.exports().find(symbol)))
        add({i, spelling}, symbol);
    }
  return hits;
}

std::vector<Hit> search_symbols(const macho::Image& image, const Wanted& wanted, bool /*is_alone*/) {
  std::vector<Hit> hits;
  for_each_defined_symbol(image, [&](const macho::Symbol& symbol) {
    for (const NameMatcher::Match match : wanted.matcher.match(symbol.name))
      hits.push_back({match, {&image, symbol.value, std::string(symbol.name)}, symbol.is_external()});
  });
  return hits;
}

std::vector<Hit> search_methods(const macho::Image& image, const Wanted& wanted, bool /*is_alone*/) {
  std::vector<Hit> hits;
  if (image.find_section("__objc_imageinfo") == nullptr)
    return hits;
  const NameTable table(image);
  for (const NamedAddress& method : table.methods())
    for (const NameMatcher::Match match : wanted.matcher.match(method.name))
      hits.push_back({match, {&image, method.address, std::string(method.name)}});
  return hits;
}

std::vector<Found> best_of(std::vector<Hit> hits, bool with_hidden) {
  const auto rank = [&](const Hit& hit) { return std::pair(hit.match.spelling, !hit.is_exported && !with_hidden); };
  std::vector<Found> best;
  if (hits.empty())
    return best;
  const auto highest = rank(*std::ranges::min_element(hits, {}, rank));
  std::set<std::tuple<const macho::Image*, Address, std::string>> seen;
  for (Hit& hit : hits)
    if (rank(hit) == highest && seen.emplace(hit.found.image, hit.found.address, hit.found.symbol).second)
      best.push_back(std::move(hit.found));
  return best;
}

} // namespace

std::optional<Address> parse_address(std::string_view text) {
  const bool is_label = text.starts_with("sub_");
  if (is_label || text.starts_with("0x") || text.starts_with("0X"))
    text.remove_prefix(is_label ? 4 : 2);
  else if (text.empty() || text[0] < '0' || text[0] > '9')
    return std::nullopt;
  Address address = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), address, 16);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(address) : std::nullopt;
}

std::vector<std::vector<Found>> find_symbols(Scope& scope, std::span<const std::string> names, bool with_hidden) {
  std::vector<std::vector<Hit>> hits(names.size());
  const auto search = [&](Pass pass, auto is_wanted) {
    std::vector<std::size_t> positions;
    std::vector<std::string_view> texts;
    std::vector<std::string> with_underscore;
    for (std::size_t i = 0; i < names.size(); ++i)
      if ((hits[i].empty() || with_hidden) && is_wanted(names[i])) {
        positions.push_back(i);
        texts.emplace_back(names[i]);
        with_underscore.push_back('_' + names[i]);
      }
    if (positions.empty())
      return;
    const Wanted wanted{std::move(texts), std::move(with_underscore)};
    scope.for_each([&](const macho::Image& image) { return pass(image, wanted, scope.sole_image() != nullptr); },
                   [&](std::vector<Hit> found) {
                     for (Hit& hit : found)
                       hits[positions[hit.match.name]].push_back(std::move(hit));
                   });
  };
  // Each pass costs several times the one before.
  search(search_exports, [](std::string_view name) { return !is_method_name(name); });
  search(search_symbols, [](std::string_view) { return true; });
  search(search_methods, is_method_name);

  std::vector<std::vector<Found>> found;
  found.reserve(names.size());
  for (std::vector<Hit>& of_one_name : hits)
    found.push_back(best_of(std::move(of_one_name), with_hidden));
  return found;
}

std::string no_such_symbol(Scope& scope, std::string_view name) {
  Suggestions nearest(name);
  scope.for_each(
      [&](const macho::Image& image) {
        Suggestions own(name);
        for_each_defined_symbol(image, [&](const macho::Symbol& symbol) { own.consider(symbol.name); });
        if (is_method_name(name)) {
          const NameTable table(image);
          for (const NamedAddress& method : table.methods())
            own.consider(method.name);
        }
        return own;
      },
      [&](const Suggestions& own) { nearest.merge(own); });
  const std::string unread = scope.faults().empty() ? "" : " in what can be read (" + scope.faults().front() + ")";
  return std::format("{} has no symbol {}{}{}", scope.name(), name, unread, nearest.hint());
}

std::vector<Found> find_definitions(Scope& scope, const std::string& query) {
  if (const auto address = parse_address(query)) {
    const macho::Image* owner = scope.space().image_at(*address);
    if (owner == nullptr && scope.space().find_bytes(*address).empty())
      throw Error("{:#x} is not in {}", *address, scope.name());
    return {{owner, *address}};
  }
  std::vector<Found> found = std::move(find_symbols(scope, std::span(&query, 1)).front());
  if (found.empty())
    throw Error("{}", no_such_symbol(scope, query));
  return found;
}

} // namespace uncache::symbols
