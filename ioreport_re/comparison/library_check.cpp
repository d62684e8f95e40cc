#include "ioreport_re/comparison/library_check.h"

#include "ioreport_re/core/hub.h"
#include "ioreport_re/core/registry.h"
#include "ioreport_re/darwin/apple_ioreport.h"
#include "ioreport_re/darwin/system_iokit.h"
#include "ioreport_re/power/inputs.h"
#include "support/error.h"

#include <map>

namespace ioreport::comparison {
namespace {

/// Counts differences, and keeps the first.
class Differences {
public:
  void add(const Channel& channel, std::string_view what) {
    if (count_++ == 0)
      first_ = std::format("{} of {}: {}", channel.name(), channel.driver_name, what);
  }

  [[nodiscard]] Check verdict(std::string name, std::size_t compared) const {
    if (count_ != 0)
      return {std::move(name), Check::Verdict::failed, std::format("{} differ; the first is {}", count_, first_)};
    if (compared == 0)
      return {std::move(name), Check::Verdict::skipped, "neither library gives any"};
    return {std::format("{} ({})", name, compared)};
  }

private:
  std::size_t count_ = 0;
  std::string first_;
};

std::string description(const Channel& channel) {
  return std::format("{}/{}/{}, {} {} elements, unit {:#x}", channel.group.value_or(""), channel.subgroup.value_or(""),
                     channel.name(), channel.type.element_count, format_name(channel.type.format),
                     channel.unit.value_or(Unit()).word);
}

/// A simple channel's value, or a state channel's residencies. Empty if the sample lacks the channel.
std::vector<std::optional<std::uint64_t>> counters(const Sample& sample, ChannelKey key) {
  std::vector<std::optional<std::uint64_t>> values;
  const std::optional<Reading> reading = sample.find(key);
  if (reading && reading->format() == Format::simple)
    values.emplace_back(reading->value());
  for (std::size_t index = 0; reading && index < reading->state_count(); ++index)
    values.push_back(reading->state(index).and_then([](const State& state) { return state.residency; }));
  return values;
}

std::string shown(std::optional<std::uint64_t> value) { return value ? std::to_string(*value) : "no value"; }

Check guarded(const std::string& name, auto compare) {
  try {
    return compare();
  } catch (const uncache::Error& error) {
    return {name, Check::Verdict::failed, error.what()};
  }
}

Check sample_both(const std::string& name, const std::vector<Channel>& channels) {
  Subscription ours(darwin::system_iokit(), channels);
  const darwin::AppleSubscription apples(channels);
  const Sample before = ours.sample();
  const Sample between = apples.sample();
  return compare_counters(name, before, between, ours.sample());
}

constexpr const char* channel_check = "libIOReport: channels";

} // namespace

Check compare_channels(std::span<const Channel> ours, std::span<const Channel> apples) {
  std::map<ChannelKey, std::pair<const Channel*, const Channel*>> pairs;
  for (const Channel& channel : ours)
    pairs[channel.key].first = &channel;
  for (const Channel& channel : apples)
    pairs[channel.key].second = &channel;
  Differences differences;
  for (const auto& [key, pair] : pairs) {
    const auto [our, apple] = pair;
    if (our == nullptr || apple == nullptr)
      differences.add(our != nullptr ? *our : *apple, our != nullptr ? "only ours lists it" : "only Apple's lists it");
    else if (description(*our) != description(*apple))
      differences.add(*our, std::format("ours is {}, and Apple's {}", description(*our), description(*apple)));
  }
  return differences.verdict(channel_check, pairs.size());
}

Check compare_counters(std::string name, const Sample& before, const Sample& apples, const Sample& after) {
  Differences differences;
  std::size_t compared = 0;
  for (const Channel& channel : before.channels()->channels()) {
    const auto from = counters(before, channel.key);
    const auto theirs = counters(apples, channel.key);
    const auto to = counters(after, channel.key);
    if (from.size() != theirs.size() || to.size() != theirs.size())
      differences.add(channel, std::format("ours has {} counters, and Apple's {}", from.size(), theirs.size()));
    for (const auto& [least, value, most] : std::views::zip(from, theirs, to)) {
      ++compared;
      if (value < least || value > most)
        differences.add(channel, std::format("Apple's reads {}, but ours {} before and {} after", shown(value),
                                             shown(least), shown(most)));
    }
  }
  return differences.verdict(std::move(name), compared);
}

std::vector<Check> compare_with_system_library() {
  std::vector<Channel> ours;
  std::vector<Check> checks{guarded(channel_check, [&] {
    ours = all_channels(darwin::system_iokit()).channels;
    return compare_channels(ours, darwin::apple_channels());
  })};
  std::map<std::string, std::vector<Channel>> groups;
  for (const Channel& channel : ours)
    if (channel.group && model_reads_group(*channel.group, channel.subgroup.value_or("")))
      groups[*channel.group].push_back(channel);
  for (const auto& [group, channels] : groups) {
    const std::string name = std::format("libIOReport: {} counters", group);
    checks.push_back(guarded(name, [&] { return sample_both(name, channels); }));
  }
  return checks;
}

} // namespace ioreport::comparison
