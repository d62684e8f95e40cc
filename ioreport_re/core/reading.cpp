#include "ioreport_re/core/reading.h"

#include <algorithm>
#include <ranges>

namespace ioreport {
namespace {

constexpr std::size_t values_per_element = std::tuple_size_v<decltype(Element::values)>;

std::optional<std::int64_t> known_signed(std::uint64_t field) {
  return field == no_value ? std::nullopt : std::optional(static_cast<std::int64_t>(field));
}

std::optional<std::int64_t> field_of_first_hit(std::ranges::range auto buckets, std::size_t field) {
  for (const Element& bucket : buckets)
    if (bucket.values[slot::hits] != 0)
      return known_signed(bucket.values[field]);
  return std::nullopt;
}

} // namespace

std::size_t Reading::count_of(Format wanted) const {
  const ChannelType legend = channel_->type;
  return format() == wanted && legend.format == wanted && legend.element_count == elements_.size() ? elements_.size()
                                                                                                   : 0;
}

std::optional<std::int64_t> Reading::value() const {
  if (format() != Format::simple || elements_.size() != 1)
    return std::nullopt;
  return known_signed(elements_.front().values[slot::value]);
}

std::size_t Reading::array_size() const {
  return format() == Format::array ? elements_.size() * values_per_element : 0;
}

std::optional<std::int64_t> Reading::array_value(std::size_t index) const {
  if (index >= array_size())
    return std::nullopt;
  return known_signed(elements_[index / values_per_element].values[index % values_per_element]);
}

std::optional<State> Reading::state(std::size_t index) const {
  if (index >= state_count())
    return std::nullopt;
  const auto& values = elements_[index].values;
  return State{values[slot::state_id], known(values[slot::transitions]), known(values[slot::residency])};
}

bool Reading::has_state_names() const {
  const auto is_named = [](const Element& state) { return printable_id(state.values[slot::state_id]).has_value(); };
  return state_count() != 0 && std::ranges::all_of(elements_, is_named);
}

std::optional<std::size_t> Reading::find_state(std::uint64_t id) const {
  for (std::size_t index = state_count(); index-- > 0;)
    if (elements_[index].values[slot::state_id] == id)
      return index;
  return std::nullopt;
}

std::optional<std::size_t> Reading::current_state() const {
  const std::span states = elements_.first(state_count());
  const auto latest = std::ranges::max_element(states, {}, &Element::timestamp);
  if (latest == states.end() || latest->timestamp == 0)
    return std::nullopt;
  return latest - states.begin();
}

std::optional<double> Reading::total_residency() const {
  if (state_count() == 0)
    return std::nullopt;
  __uint128_t total = 0;
  for (const Element& state : elements_) {
    if (state.values[slot::residency] == no_value)
      return std::nullopt;
    total += state.values[slot::residency];
  }
  return static_cast<double>(total);
}

std::optional<double> Reading::duty_cycle(std::size_t index) const {
  const double total = total_residency().value_or(0);
  if (index >= state_count() || total == 0)
    return std::nullopt;
  return static_cast<double>(elements_[index].values[slot::residency]) / total;
}

std::optional<Bucket> Reading::bucket(std::size_t index) const {
  if (index >= bucket_count())
    return std::nullopt;
  const auto& values = elements_[index].values;
  return Bucket{known_signed(values[slot::hits]), known_signed(values[slot::minimum]),
                known_signed(values[slot::maximum]), known_signed(values[slot::sum])};
}

std::optional<std::int64_t> Reading::minimum() const {
  return field_of_first_hit(elements_.first(bucket_count()), slot::minimum);
}

std::optional<std::int64_t> Reading::maximum() const {
  return field_of_first_hit(elements_.first(bucket_count()) | std::views::reverse, slot::maximum);
}

} // namespace ioreport
