#include "ioreport_re/power/energy.h"

#include <algorithm>
#include <cmath>

namespace ioreport {
namespace {

/// The ticks between which a driver counted.
struct Window {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

std::uint64_t refreshed_at(const Snapshot& snapshot, std::size_t element) {
  const std::uint64_t timestamp = element < snapshot.elements.size() ? snapshot.elements[element].timestamp : 0;
  return timestamp == 0 || timestamp == no_value ? snapshot.ticks : timestamp;
}

std::expected<Window, Status> counted_window(const Interval& interval, std::size_t element) {
  const Window window{refreshed_at(interval.before, element), refreshed_at(interval.after, element)};
  if (window.to > window.from)
    return window;
  if (window.to < window.from)
    return std::unexpected(Status::reset);
  if (interval.advance(element, Format::simple).value_or(0) == 0)
    return std::unexpected(Status::stale);
  return Window{interval.before.ticks, interval.after.ticks}; // it moves, so this driver keeps no timestamps
}

/// Whether the window is the interval, give or take the time that sampling takes.
bool is_timely(Window window, const Interval& interval) {
  const double slack = std::max(interval.seconds / 10, 0.03);
  const auto near = [&](std::uint64_t a, std::uint64_t b) {
    return interval.timebase.seconds(std::max(a, b) - std::min(a, b)) <= slack;
  };
  return near(window.from, interval.before.ticks) && near(window.to, interval.after.ticks);
}

std::optional<double> counts_per_millijoule(const MachineChannel* listed) {
  if (listed == nullptr || listed->element_count() == 0 || !listed->channel.unit)
    return std::nullopt;
  return convert(1, units::millijoules, *listed->channel.unit);
}

/// Known is best, and any reason says more than "missing".
int usefulness(const Power& power) { return power ? 2 : power.status == Status::missing ? 0 : 1; }

} // namespace

void EnergyMeter::add_source(std::string_view name, std::span<const MachineChannel* const> channels,
                             const MachineChannel* clock) {
  if (std::ranges::count(channels, nullptr) == std::ssize(channels))
    return;
  Sum& sum = sources_.emplace_back(name);
  if (!std::ranges::all_of(channels, [](const auto* channel) { return counts_per_millijoule(channel).has_value(); }))
    return;
  for (const MachineChannel* channel : channels)
    sum.counters.push_back({.element = channel->first_element,
                            .clock_element = (clock != nullptr ? clock : channel)->first_element,
                            .counts_per_millijoule = *counts_per_millijoule(channel)});
}

EnergyMeter::Count EnergyMeter::count(const Sum& sum, const Interval& interval) {
  if (sum.counters.empty())
    return {};
  Count total{.power = {.status = Status::known, .interval_seconds = interval.seconds, .source = sum.name},
              .timely = true};
  for (const Counter& counter : sum.counters) {
    const auto counts = interval.advance(counter.element, Format::simple);
    const auto window = counts.and_then([&](std::uint64_t) { return counted_window(interval, counter.clock_element); });
    if (!window)
      return {.power = {.status = window.error()}};
    const double millijoules = static_cast<double>(*counts) / counter.counts_per_millijoule;
    const double seconds = interval.timebase.seconds(window->to - window->from);
    total.power.millijoules += millijoules * (interval.seconds / seconds);
    total.power.counted_millijoules += millijoules;
    total.power.counted_seconds = std::max(total.power.counted_seconds, seconds);
    total.timely = total.timely && is_timely(*window, interval);
  }
  return total;
}

// A late counter comes last because its jump holds energy that the other sources gave for earlier intervals.
Power EnergyMeter::measure(const Interval& interval) const {
  Power best;
  for (const Sum& sum : sources_) {
    const auto [power, timely] = count(sum, interval);
    if (timely)
      return power;
    if (usefulness(power) > usefulness(best))
      best = power;
  }
  const Power estimate = estimate_power(histograms_, interval);
  return estimate || usefulness(estimate) > usefulness(best) ? estimate : best;
}

} // namespace ioreport
