#include "symbols/query/links.h"

#include "macho/lazy_libraries.h"
#include "symbols/imports.h"
#include "symbols/query/name_matcher.h"

#include <algorithm>
#include <map>
#include <utility>

namespace uncache::symbols {
namespace {

std::string_view kind_of(const macho::Dependency& dependency) {
  return dependency.reexported ? "reexport" : dependency.upward ? "upward" : dependency.weak ? "weak" : "regular";
}

std::optional<Link> link_to(const macho::Image& image, std::string_view library) {
  std::size_t direct = 0; // an ordinal
  for (std::size_t i = 0; i < image.dependencies.size() && direct == 0; ++i)
    if (const macho::Image* found = image.dependency(i); // a load command may name it by an alias
        (found != nullptr ? found->name() : image.dependencies[i].path) == library)
      direct = i + 1;
  const ImportTable imports(image);
  const auto count = static_cast<std::size_t>(std::ranges::count_if(imports.all(), [&](const Import& import) {
    return (direct != 0 && std::cmp_equal(import.ordinal, direct)) ||
           (import.definition && import.definition->image->name() == library);
  }));
  if (image.name() == library)
    return std::nullopt;
  if (direct != 0)
    return Link{image.name(), kind_of(image.dependencies[direct - 1]), count};
  for (const macho::LazyLibrary& lazy : macho::lazy_libraries(image))
    if (const macho::Image* found = image.space().find_image(lazy.path);
        (found != nullptr ? found->name() : lazy.path) == library)
      return Link{image.name(), "lazy", lazy.symbols.size()};
  return count != 0 ? std::optional(Link{image.name(), "indirect", count}) : std::nullopt;
}

} // namespace

std::vector<Link> dependencies_of(const macho::Image& image) {
  std::vector<Link> links;
  links.reserve(image.dependencies.size());
  for (const macho::Dependency& dependency : image.dependencies)
    links.push_back({dependency.path, kind_of(dependency)});
  const ImportTable imports(image);
  for (const Import& import : imports.all())
    if (imports.library_of(import.ordinal))
      ++links[import.ordinal - 1].symbols;
  for (const macho::LazyLibrary& lazy : macho::lazy_libraries(image))
    links.push_back({lazy.path, "lazy", lazy.symbols.size()});
  return links;
}

std::vector<Link> dependents_of(Scope& scope, std::string_view library) {
  std::vector<Link> links;
  scope.for_each([&](const macho::Image& image) { return link_to(image, library); },
                 [&](const std::optional<Link>& link) {
                   if (link)
                     links.push_back(*link);
                 });
  return links;
}

std::vector<Importer> importers_of(Scope& scope, std::string_view name) {
  using BySpelling = std::map<NameMatcher::Spelling, std::vector<Importer>>;
  const NameMatcher matcher(std::span(&name, 1));
  BySpelling all;
  scope.for_each(
      [&](const macho::Image& image) {
        BySpelling found;
        const macho::SymbolTable table = image.symbols();
        for (std::uint32_t i = 0; i < table.size(); ++i)
          if (const macho::Symbol symbol = table.unnamed(i); symbol.is(macho::n_undf))
            for (const NameMatcher::Match match : matcher.match(table.name(i))) {
              const std::size_t index = symbol.ordinal() - 1;
              found[match.spelling].push_back(
                  {image.name(), table.name(i),
                   index < image.dependencies.size() ? std::optional(image.dependencies[index].path) : std::nullopt});
            }
        for (const macho::LazyLibrary& lazy : macho::lazy_libraries(image))
          for (const std::string_view symbol : lazy.symbols)
            for (const NameMatcher::Match match : matcher.match(symbol))
              if (std::vector<Importer>& known = found[match.spelling]; known.empty() || known.back().symbol != symbol)
                known.push_back({image.name(), symbol, lazy.path});
        return found;
      },
      [&](const BySpelling& found) {
        for (const auto& [spelling, importers] : found)
          all[spelling].append_range(importers);
      });
  return all.empty() ? std::vector<Importer>() : std::move(all.begin()->second);
}

} // namespace uncache::symbols
