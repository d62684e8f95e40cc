#include "ioreport_re/power/power_histograms.h"

#include "ioreport_re/power/decimal.h"

#include <algorithm>

namespace ioreport {
namespace {

/// How often a rail is looked at while it is powered. It gets no events while it is not.
constexpr double events_per_second = 4400;

/// "EACC0" or "PACC1 SRAM".
bool is_cpu_rail(std::string_view name) {
  if (name.ends_with(" SRAM"))
    name.remove_suffix(std::string_view(" SRAM").size());
  return (name.starts_with("EACC") || name.starts_with("MACC") || name.starts_with("PACC")) &&
         name.find_first_not_of("0123456789", 4) == std::string_view::npos;
}

/// "0.250W" or "  1W".
std::optional<double> parse_level(std::string_view state) {
  const std::optional<double> watts = take_decimal(state);
  return state.starts_with('W') ? watts : std::nullopt;
}

} // namespace

std::vector<PowerHistogram> find_power_histograms(const ChannelIndex& index) {
  std::vector<PowerHistogram> histograms;
  for (const names::Group group : names::power_histograms) {
    for (const auto& [name, channel] : index.in(group)) {
      if (!is_cpu_rail(name))
        continue;
      PowerHistogram& histogram = histograms.emplace_back(channel->first_element);
      for (const std::string& state : channel->states)
        if (const std::optional<double> watts = parse_level(state))
          histogram.watts.push_back(*watts);
      if (histogram.watts.size() != channel->element_count())
        return {};
    }
  }
  return histograms;
}

Power estimate_power(std::span<const PowerHistogram> histograms, const Interval& interval) {
  double watts = 0;
  double all_events = 0;
  for (const PowerHistogram& histogram : histograms) {
    double events = 0;
    double sum = 0;
    for (std::size_t level = 0; level < histogram.watts.size(); ++level) {
      const auto count = interval.advance(histogram.first_element + level, Format::state);
      if (!count)
        return {.status = count.error()};
      events += static_cast<double>(*count);
      sum += static_cast<double>(*count) * histogram.watts[level];
    }
    watts += sum / std::max(events, events_per_second * interval.seconds);
    all_events += events;
  }
  if (all_events == 0) // some cluster ran this very program
    return {.status = histograms.empty() ? Status::missing : Status::stale};
  Power power = Power::over(interval.seconds, watts * 1e3 * interval.seconds, "PMP histograms");
  power.estimate = true;
  return power;
}

} // namespace ioreport
