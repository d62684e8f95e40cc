#include "ioreport_re/binary/random_channels.h"

#include <format>

namespace ioreport::binary {
namespace {

using vectors::ChannelData;

/// A small number, any number, or one that spells a name.
std::uint64_t random_id(Dice& dice) {
  if (dice.one_in(4))
    return dice.one_in(2) ? dice.below(200) : dice.bits();
  std::uint64_t id = 0;
  for (std::uint64_t letters = 1 + dice.below(8); letters > 0; --letters)
    id = (id << 8) | (dice.one_in(20) ? dice.pick<std::uint64_t>({0, 0x1F, ' ', '~', 0x7F}) : 'A' + dice.below(26));
  return id;
}

std::vector<HistogramSegment> random_segments(Dice& dice, std::uint32_t buckets) {
  const auto small = [&](std::uint64_t limit) { return static_cast<std::uint32_t>(dice.below(limit)); };
  const std::uint32_t second = small(buckets);
  std::vector<HistogramSegment> segments{{1 + small(20), small(2), 0, buckets - second}};
  if (second != 0)
    segments.push_back({1 + small(3000), small(2), 1, dice.one_in(10) ? small(4) : second});
  return segments;
}

Element random_element(Dice& dice, const Channel& channel, std::int16_t index) {
  Element element{.key = channel.key, .type = channel.type, .timestamp = dice.one_in(10) ? 0 : dice.below(1 << 28)};
  element.type.element_index = index;
  for (std::uint64_t& value : element.values)
    value = random_counter(dice);
  if (channel.type.format == Format::state)
    element.values[slot::state_id] = random_id(dice);
  if (channel.type.format == Format::histogram && dice.one_in(4))
    element.values = {0, no_value, no_value, no_value}; // as the kernel leaves an empty bucket
  return element;
}

/// Makes the legend disagree with the elements.
void damage(Dice& dice, ChannelData& data) {
  ChannelType& type = data.channel.type;
  if (dice.one_in(3))
    data.elements.clear();
  else if (dice.one_in(2))
    type.element_count = dice.pick<std::uint16_t>({0, 1, 7});
  else
    type.format = static_cast<Format>(dice.below(6));
}

} // namespace

std::uint64_t random_counter(Dice& dice) {
  if (dice.one_in(25))
    return dice.pick<std::uint64_t>({0, 1, no_value, no_value - 1, no_value + 1, UINT64_MAX, UINT32_MAX, 1ULL << 53});
  const std::uint64_t shift = 20 + dice.below(40);
  return dice.bits() >> shift;
}

Unit random_unit(Dice& dice) {
  if (dice.one_in(3))
    return dice.pick({units::millijoules, units::nanojoules, units::ticks_24mhz, units::bytes, Unit{}});
  const auto quantity = static_cast<Quantity>(dice.one_in(8) ? 99 + dice.below(5) : dice.below(12));
  if (!dice.one_in(3))
    return Unit::of(quantity, (3 * static_cast<int>(dice.below(9))) - 12);
  const std::uint64_t power_of_two = (Unit::exponent_bias + dice.pick<std::uint64_t>({3, 10, 13, 20, 23, 43})) << 40;
  const auto extra = dice.pick<std::uint64_t>({0, 0, 0, 0, 4, 8, 0x8000'0003, 1ULL << 48});
  return {Unit::of(quantity).word | (dice.one_in(8) ? 1ULL << (48 + dice.below(2)) : power_of_two | extra)};
}

Format random_format(Dice& dice) { return static_cast<Format>(1 + dice.below(4)); }

std::optional<std::string> random_group(Dice& dice) {
  return dice.pick<std::optional<std::string>>({"Energy Model", "CPU Stats", "cpu stats", std::nullopt});
}

ChannelData random_channel(Dice& dice, Format format) {
  const auto count = static_cast<std::uint16_t>(format == Format::simple ? 1 : 1 + dice.below(5));
  const std::uint64_t driver_id = first_driver_id + dice.below(driver_count);
  Channel channel{
      .key = {driver_id, random_id(dice)},
      .type = {.format = format, .categories = dice.pick<std::uint16_t>({0, 2, 4, 0x10A}), .element_count = count},
      .driver_name = std::format("Driver <id {:#x}>", driver_id),
      .legend_name = dice.pick<std::optional<std::string>>(
          {std::nullopt, std::nullopt, "", "CPU Energy", "PCPU0 ", "%s %@", "A name of more than thirty-two letters"}),
      .group = random_group(dice)};
  if (channel.group)
    channel.subgroup = random_group(dice);
  if (!dice.one_in(6))
    channel.unit = random_unit(dice);
  if (format == Format::histogram && !dice.one_in(15))
    channel.segments = random_segments(dice, count);

  ChannelData data{channel, {}};
  for (int index = 0; index < count; ++index)
    data.elements.push_back(random_element(dice, channel, static_cast<std::int16_t>(index)));
  if (dice.one_in(20))
    damage(dice, data);
  return data;
}

ChannelData advanced(Dice& dice, ChannelData data) {
  for (Element& element : data.elements) {
    element.timestamp += dice.below(1 << 24);
    const std::size_t first_counter = element.type.format == Format::state ? slot::transitions : 0;
    for (std::uint64_t& value : std::span(element.values).subspan(first_counter)) {
      const std::uint64_t step = dice.one_in(5) ? 0 : random_counter(dice);
      value = value == no_value || dice.one_in(30) ? step : value + step; // now and then a reset
    }
  }
  return data;
}

} // namespace ioreport::binary
