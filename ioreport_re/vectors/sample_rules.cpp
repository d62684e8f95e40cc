// The inputs on which Apple's library pairs, subtracts or finds the wrong elements.

#include "ioreport_re/core/sample.h"
#include "ioreport_re/vectors/rule_families.h"

#include <array>
#include <ranges>
#include <set>

namespace ioreport::vectors {
namespace {

struct Pairing {
  ChannelData newer;
  std::optional<ChannelData> partner; ///< the one that Apple's library takes
  bool has_true_partner = false;
};

bool has_same_id_and_type(const ChannelData& one, const ChannelData& other) {
  return one.channel.key.channel_id == other.channel.key.channel_id && one.channel.type == other.channel.type;
}

/// Apple's search looks at the same position, then forwards from a cursor, and there tests the wrong entry's driver.
std::optional<ChannelData> apple_partner(const std::vector<ChannelData>& older, const ChannelData& newer,
                                         std::size_t position, std::size_t& cursor) {
  if (position >= older.size())
    return std::nullopt;
  const bool driver_matches = older[position].channel.key.driver_id == newer.channel.key.driver_id;
  if (driver_matches && has_same_id_and_type(older[position], newer))
    return older[position];
  if (cursor == 0)
    cursor = position + 1;
  for (std::size_t index = cursor; driver_matches && index < older.size(); ++index)
    if (has_same_id_and_type(older[index], newer)) {
      cursor = index + 1;
      return older[index];
    }
  return std::nullopt;
}

std::vector<Pairing> pairings(const Call& call) {
  if (call.function() == "SampleCreateDelta")
    return {{to_channel(call["newer"]), to_channel(call["older"])}};
  std::vector<Pairing> all;
  if (call.function() != "CreateSamplesDelta")
    return all;
  const std::vector<ChannelData> everywhere = nested_channels(call["older"]);
  for_each_branch(call["newer"], [&](const Json& branch, const Json::json_pointer& path) {
    const std::vector<ChannelData> older = own_channels(call["older"].contains(path) ? call["older"][path] : Json());
    std::size_t cursor = 0;
    for (std::size_t position = 0; const ChannelData& newer : own_channels(branch)) {
      const auto is_true_partner = [&](const ChannelData& other) {
        return other.channel.key == newer.channel.key && other.channel.type == newer.channel.type;
      };
      all.push_back(
          {newer, apple_partner(older, newer, position++, cursor), std::ranges::any_of(everywhere, is_true_partner)});
    }
  });
  return all;
}

/// Whether `test` holds for two elements at the same place in a pair of that format.
bool any_element_pair(const Pairing& pair, Format format, bool (*test)(const Element&, const Element&)) {
  return pair.partner && pair.newer.reading().format() == format &&
         std::ranges::any_of(std::views::zip(pair.partner->elements, pair.newer.elements),
                             [&](const auto& both) { return std::apply(test, both); });
}

bool has_value_on_one_side(const Element& older, const Element& newer) {
  return !std::ranges::equal(older.values, newer.values, [](std::uint64_t one, std::uint64_t other) {
    return (one == no_value) == (other == no_value);
  });
}

bool is_another_state(const Element& older, const Element& newer) {
  return older.values[slot::state_id] != newer.values[slot::state_id];
}

bool pairs_with_another_driver(const Call& call) {
  return std::ranges::any_of(pairings(call), [](const Pairing& pair) {
    return pair.partner && pair.partner->channel.key != pair.newer.channel.key;
  });
}

bool loses_a_partner(const Call& call) {
  return std::ranges::any_of(pairings(call),
                             [](const Pairing& pair) { return !pair.partner && pair.has_true_partner; });
}

bool passes_off_absolute_counters(const Call& call) {
  return std::ranges::any_of(pairings(call), [](const Pairing& pair) {
    return !pair.partner || any_element_pair(pair, Format::array, has_value_on_one_side);
  });
}

bool subtracts_unlike_channels(const Call& call) {
  return std::ranges::any_of(pairings(call), [](const Pairing& pair) {
    if (!pair.partner || pair.partner->channel.type.format != pair.newer.channel.type.format)
      return false;
    return pair.partner->channel != pair.newer.channel || any_element_pair(pair, Format::state, is_another_state);
  });
}

bool gives_zero_deltas(const Call& call) {
  if (call.function() != "SampleCreateDelta")
    return false;
  const Format format = to_channel(call["newer"]).reading().format();
  return (format == Format::state || format == Format::histogram || format == Format::array) &&
         to_channel(call["older"]).reading().format() == format;
}

/// The first element of each run in the buffer that the call samples.
struct Runs {
  std::vector<Element> heads;
  bool last_is_cut = false;
};

Runs runs_of(const Call& call) {
  const Json& hex = call["raw"].is_null() ? member(member(call.env(), "hub"), "buffer") : call["raw"].at("$d");
  const std::vector<Element> elements = copy_elements(hex.is_null() ? Property::Data() : to_bytes(hex));
  Runs runs;
  std::size_t next = 0;
  for (; next < elements.size(); next += std::max<std::size_t>(elements[next].type.element_count, 1))
    runs.heads.push_back(elements[next]);
  runs.last_is_cut = next > elements.size();
  return runs;
}

bool repeats_a_channel(const Call& call) {
  std::multiset<ChannelKey> keys;
  for (const ChannelData& data : nested_channels(call["older"]))
    keys.insert(data.channel.key);
  for (const Element& head : runs_of(call).heads)
    if (head.type.element_count != 0)
      keys.insert(head.key);
  return std::ranges::adjacent_find(keys) != keys.end();
}

bool has_a_damaged_buffer(const Call& call) {
  if (call.function().starts_with("UpdateSamples"))
    return std::ranges::any_of(runs_of(call).heads, [](const Element& head) { return head.type.element_count == 0; });
  return is_one_of(call, {"CreateSamples", "CreateSamplesRaw", "IterateNewSamples", "IterateSamplesRaw"}) &&
         runs_of(call).last_is_cut && nested_channels(call["channels"]).size() > 1;
}

} // namespace

std::span<const SkipRule> sample_rules() {
  static constexpr auto rules = std::to_array<SkipRule>({
      {"wrong-partner", "Apple subtracts another driver's channel", pairs_with_another_driver},
      {"lost-partner", "Apple misses an older channel that has moved", loses_a_partner},
      {"absolute-counters", "Apple passes off a counter that has no partner as a delta", passes_off_absolute_counters},
      {"changed-channel", "Apple subtracts channels whose description or states differ", subtracts_unlike_channels},
      {"zero-delta", "SampleCreateDelta gives zeros for states, histograms and arrays", gives_zero_deltas},
      {"repeated-channel", "of two runs with one key we take the first, and Apple's choice depends on the order",
       repeats_a_channel},
      {"damaged-buffer", "Apple's update stops at an empty element, and a run that is cut hides other channels",
       has_a_damaged_buffer},
  });
  return rules;
}

} // namespace ioreport::vectors
