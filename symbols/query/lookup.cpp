#include "symbols/query/lookup.h"

#include "symbols/query/find_symbol.h"
#include "symbols/query/links.h"

namespace uncache::symbols {
namespace {

Place place_of(Found found) {
  const macho::Section* section = found.image->section_at(found.address);
  return {.address = found.address,
          .kind = section != nullptr && section->has_instructions() ? Place::Kind::code : Place::Kind::data,
          .image = found.image,
          .section = section,
          .symbol = std::move(found.symbol),
          .start = found.address};
}

Answer answer_with(const Scope& scope, Place place) {
  const macho::Image* only = scope.sole_image();
  if (!place.fault.empty())
    return {.fault = std::move(place.fault)};
  if (!place.is_mapped || (only != nullptr && place.image != nullptr && place.image != only))
    return {.fault = std::format("{:#x} is not in {}", place.address, scope.name())};
  return {.places = {std::move(place)}};
}

/// Empty if the scope's one image does not import it either.
Answer answer_with_import(Scope& scope, std::string_view name) {
  const std::vector<Importer> found = importers_of(scope, name);
  if (found.empty())
    return {};
  const ImportTable imports(*scope.sole_image());
  const Import& import = *imports.by_name(found.front().symbol);
  if (!import.definition)
    return {.fault = std::format("{} imports {} from {}, whose definition is not to be found", scope.name(),
                                 import.name, found.front().library.value_or("any library"))};
  return {.places = {place_of({import.definition->image, import.definition->address, std::string(import.name)})}};
}

} // namespace

std::vector<Answer> look_up(Scope& scope, std::span<const std::string> queries, LookupOptions options) {
  std::vector<Address> addresses;
  std::vector<std::string> names;
  for (const std::string& query : queries)
    if (const auto address = parse_address(query))
      addresses.push_back(*address - options.slide);
    else
      names.push_back(query);
  std::vector<Place> places = find_places(scope.space(), addresses);
  std::vector<std::vector<Found>> definitions = find_symbols(scope, names, options.with_hidden);

  std::vector<Answer> answers;
  auto place = places.begin();
  auto found = definitions.begin();
  int hints_left = 3; // each reads every symbol
  for (const std::string& query : queries) {
    if (parse_address(query)) {
      answers.push_back(answer_with(scope, std::move(*place++)));
      continue;
    }
    Answer& answer = answers.emplace_back();
    for (Found& definition : *found++)
      answer.places.push_back(place_of(std::move(definition)));
    if (answer.places.empty() && scope.sole_image() != nullptr)
      answer = answer_with_import(scope, query);
    if (answer.places.empty() && answer.fault.empty())
      answer.fault =
          hints_left-- > 0 ? no_such_symbol(scope, query) : std::format("{} has no symbol {}", scope.name(), query);
  }
  return answers;
}

} // namespace uncache::symbols
