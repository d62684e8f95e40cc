#include "ioreport_re/core/description.h"

#include <cmath>
#include <format>

namespace ioreport {
namespace {

/// As C's "%#0*x" writes it: zero has no "0x".
std::string c_hex(std::uint64_t number, int width = 1) {
  return number == 0 ? std::string(width, '0') : std::format("{:#0{}x}", number, width);
}

std::string unit_label(const Channel& channel) { return channel.unit ? channel.unit->label() : "(null)"; }

/// What each line of one reading's description is made of.
class Describer {
public:
  Describer(const Reading& reading, std::string_view prefix)
      : reading_(reading), prefix_(prefix), name_(reading.channel().name()), label_(unit_label(reading.channel())) {}

  std::optional<std::string> simple() const {
    return reading_.value().transform(
        [&](std::int64_t value) { return std::format("{}{:>32} = {{ {:12} {} }}\n", prefix_, name_, value, label_); });
  }

  std::string array() const {
    std::string text;
    for (std::size_t index = 0; index < reading_.array_size(); ++index)
      if (const std::optional<std::int64_t> value = reading_.array_value(index))
        text += std::format("{}{:>28}[{:4}] = {{ {:12} {} }}\n", prefix_, name_, index, *value, label_);
    return text;
  }

  std::optional<std::string> states() const {
    const std::optional<double> total = reading_.total_residency();
    if (!total)
      return std::nullopt;
    const bool has_names = reading_.has_state_names();
    const Unit unit = reading_.channel().unit.value_or(Unit{});
    std::string text;
    for (std::size_t index = 0; index < reading_.state_count(); ++index) {
      const State state = *reading_.state(index);
      if (!state.transitions)
        return std::nullopt;
      const auto residency = static_cast<double>(*state.residency);
      text += std::format("{}{:>20}[{:>8}] = {{ # {:<8} {:9.3e} s / {:4.1f}% }}\n", prefix_, name_,
                          has_names ? *state.name() : c_hex(state.id), *state.transitions,
                          convert(residency, unit, units::seconds).value_or(NAN),
                          *total == 0 ? NAN : residency / *total * 100);
    }
    return text;
  }

  std::optional<std::string> buckets() const {
    const std::vector<BucketBounds> bounds = reading_.channel().bucket_bounds();
    if (bounds.empty() || bounds.size() != reading_.bucket_count())
      return std::nullopt;
    std::string text;
    for (std::size_t index = 0; index < bounds.size(); ++index) {
      const std::optional<std::string> counts = bucket_counts(*reading_.bucket(index));
      if (!counts)
        return std::nullopt;
      text += std::format("{}{:>20}[{:12} - {:12} {}] = {{ {} }}\n", prefix_, name_, bounds[index].lower,
                          bounds[index].upper, label_, *counts);
    }
    return text;
  }

private:
  static std::optional<std::string> bucket_counts(const Bucket& bucket) {
    if (bucket.hits == 0)
      return "<no hits>; # 0";
    if (!bucket.hits || !bucket.minimum || !bucket.maximum || !bucket.sum)
      return std::nullopt;
    return std::format("m {:12}; M {:12}; s {:12}; # {:12}", *bucket.minimum, *bucket.maximum, *bucket.sum,
                       static_cast<std::uint64_t>(*bucket.hits));
  }

  Reading reading_;
  std::string_view prefix_;
  std::string name_;
  std::string label_;
};

} // namespace

std::string describe(const Channel& channel, std::string_view prefix) {
  return std::format("{}{} {} < {} ({}) | G/g {}/{} | cat {} | format {} | elts {} >\n", prefix, channel.driver_name,
                     channel.name(), c_hex(channel.key.channel_id), unit_label(channel),
                     channel.group.value_or("(none)"), channel.subgroup.value_or("(none)"),
                     c_hex(channel.type.categories, 4), c_hex(static_cast<std::uint8_t>(channel.type.format), 4),
                     channel.type.element_count);
}

std::optional<std::string> describe(const Reading& reading, std::string_view prefix) {
  if (reading.format() != reading.channel().type.format)
    return std::nullopt;
  const Describer describer(reading, prefix);
  switch (reading.format()) {
  case Format::simple:
    return describer.simple();
  case Format::state:
    return describer.states();
  case Format::histogram:
    return describer.buckets();
  case Format::array:
    return describer.array();
  default:
    return std::nullopt;
  }
}

} // namespace ioreport
