#include "ioreport_re/core/delta.h"

#include <algorithm>

namespace ioreport {
namespace {

// Each of these turns `newer` into the difference, and says whether there is one.

bool subtract_counter(const Element& older, Element& newer, std::size_t field) {
  if (older.values[field] == no_value || newer.values[field] == no_value)
    return false;
  newer.values[field] -= older.values[field];
  return true;
}

bool subtract_simple(const Element& older, Element& newer) { return subtract_counter(older, newer, slot::value); }

bool subtract_state(const Element& older, Element& newer) {
  return older.values[slot::state_id] == newer.values[slot::state_id] &&
         subtract_counter(older, newer, slot::transitions) && subtract_counter(older, newer, slot::residency);
}

bool subtract_bucket(const Element& older, Element& newer) {
  if (!subtract_counter(older, newer, slot::hits))
    return false;
  if (newer.values[slot::hits] == 0) {
    newer.values[slot::sum] = no_value;
    return true;
  }
  // The kernel leaves a bucket's sum without a value until its first hit.
  return older.values[slot::hits] == 0 ? newer.values[slot::sum] != no_value
                                       : subtract_counter(older, newer, slot::sum);
}

bool subtract_array(const Element& older, Element& newer) {
  for (std::size_t field = 0; field < newer.values.size(); ++field)
    if (!subtract_counter(older, newer, field))
      newer.values[field] = no_value;
  return true;
}

template <auto Subtract>
bool subtract_each(std::span<const Element> older, std::span<Element> newer) {
  for (std::size_t index = 0; index < newer.size(); ++index)
    if (!Subtract(older[index], newer[index]))
      return false;
  return true;
}

bool subtract(const Reading& older, std::span<Element> newer) {
  switch (older.format()) {
  case Format::simple:
    return newer.size() == 1 && subtract_each<subtract_simple>(older.elements(), newer);
  case Format::state:
    return older.state_count() != 0 && subtract_each<subtract_state>(older.elements(), newer);
  case Format::histogram:
    return older.bucket_count() != 0 && subtract_each<subtract_bucket>(older.elements(), newer);
  case Format::array:
    return subtract_each<subtract_array>(older.elements(), newer);
  default:
    return false;
  }
}

bool are_alike(const Reading& older, const Reading& newer) {
  return older.channel().type == newer.channel().type && older.channel().unit == newer.channel().unit &&
         older.format() == newer.format() && newer.format() == newer.channel().type.format &&
         older.elements().size() == newer.elements().size();
}

} // namespace

Sample delta(const Sample& older, const Sample& newer) {
  const bool same_list = older.channels() == newer.channels();
  std::vector<Element> elements;
  elements.reserve(newer.elements().size());
  std::vector<Sample::Run> runs(newer.size());
  for (std::size_t index = 0; index < newer.size(); ++index) {
    const Reading reading = newer[index];
    const std::optional<Reading> partner = same_list ? older[index] : older.find(reading.channel().key);
    if (!partner || !are_alike(*partner, reading))
      continue;
    const std::size_t first = elements.size();
    elements.insert(elements.end(), reading.elements().begin(), reading.elements().end());
    if (subtract(*partner, std::span(elements).subspan(first)))
      runs[index] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(elements.size() - first)};
    else
      elements.resize(first);
  }
  return {newer.channels(), std::move(elements), std::move(runs)};
}

} // namespace ioreport
