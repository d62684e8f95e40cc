#include "cli/ioreport/display/summary.h"

#include "support/error.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace ioreport::display {
namespace {

constexpr std::size_t most_series = 4096;

bool describes(const Series& series, const Metric& metric) {
  return series.kind == metric.kind && series.scope == metric.scope && series.core == metric.core &&
         series.subject == metric.subject;
}

void note_source(Series& series, const Power& power) {
  if (!power.source.empty() && !std::ranges::contains(series.sources, power.source))
    series.sources.emplace_back(power.source);
  series.estimate |= power.estimate;
  series.partial |= power.partial;
}

/// Each part's counter has its own rhythm, so an interval may lack their sum although none of them loses energy.
void total_the_parts(Series& combined, const std::vector<Series>& all) {
  if (!find_series(all, Kind::power, subject::cpu)->is_known())
    return; // saved output that gives the total without its parts
  combined.mean = {.weight = std::numeric_limits<double>::infinity()};
  combined.joules = 0;
  double watts = 0;
  for (const std::string_view name : {subject::cpu, subject::gpu, subject::ane})
    if (const Series& part = *find_series(all, Kind::power, name); part.is_known()) {
      watts += *part.mean.value();
      *combined.joules += *part.joules;
      combined.mean.weight = std::min(combined.mean.weight, part.mean.weight);
      combined.estimate |= part.estimate;
    }
  combined.mean.sum = watts * combined.mean.weight;
}

} // namespace

const Series* find_series(const std::vector<Series>& all, Kind kind, std::string_view label) {
  const auto found =
      std::ranges::find_if(all, [&](const Series& one) { return one.kind == kind && one.label == label; });
  return found == all.end() ? nullptr : &*found;
}

void Summary::add(const Figures& figures) {
  if (intervals_ == 0) // modulo 2^64, since a recording's times may be anything
    start_unix_ns_ = static_cast<std::int64_t>(
        figures.unix_ns -
        static_cast<std::uint64_t>(std::clamp(figures.seconds + figures.slept_seconds, 0.0, 1e9) * 1e9));
  seconds_ += figures.seconds;
  slept_seconds_ += figures.slept_seconds;
  if (figures.thermal_level)
    thermal_pressure_[thermal_pressure_name(*figures.thermal_level)] += figures.seconds;
  extend_timeline();
  list_metrics(figures, metrics_);
  for (std::size_t position = 0; position < metrics_.size(); ++position)
    add_to(series_for(metrics_[position], position), metrics_[position], figures.seconds);
  ++intervals_;
}

Series& Summary::series_for(const Metric& metric, std::size_t position) {
  if (position < series_.size() && describes(series_[position], metric))
    return series_[position];
  const auto found = std::ranges::find_if(series_, [&](const Series& series) { return describes(series, metric); });
  if (found != series_.end())
    return *found;
  if (series_.size() == most_series)
    throw uncache::Error("there are more than the limit of {} different figures", most_series);
  return series_.emplace_back(metric.kind, metric.scope, metric.core, std::string(metric.subject), metric.label(),
                              metric.key());
}

void Summary::extend_timeline() {
  if (intervals_ == most_steps * intervals_per_step_) {
    for (Series& series : series_) {
      std::vector<WeightedMean> halved(most_steps / 2);
      for (std::size_t step = 0; step < series.timeline.size(); ++step)
        halved[step / 2].add(series.timeline[step]);
      series.timeline = std::move(halved);
    }
    for (std::size_t step = 0; step < most_steps; ++step)
      step_ends_[step / 2] = step_ends_[step];
    intervals_per_step_ *= 2;
  }
  step_ends_.resize(intervals_ / intervals_per_step_ + 1);
  step_ends_.back() = seconds_;
}

void Summary::add_to(Series& series, const Metric& metric, double interval) const {
  if (!metric.value) {
    if (metric.value.status() != Status::missing)
      series.why_unknown = metric.value.status();
    return;
  }
  double seconds = interval * metric.weight;
  if (metric.power != nullptr) {
    // A late counter speaks for the intervals in which it was stale too. It must not bring in time from before the
    // run, or time that another source has accounted for.
    seconds = std::min(metric.power->counted_seconds, seconds_ - series.mean.weight);
    series.joules = series.joules.value_or(0) + *metric.value * seconds;
    series.estimate |= metric.power->counted_seconds > seconds + interval / 2; // only part of an average is ours
    note_source(series, *metric.power);
  }
  const WeightedMean part{.sum = *metric.value * seconds, .weight = seconds};
  series.mean.add(part);
  series.timeline.resize(step_ends_.size());
  series.timeline.back().add(part);
  series.min = std::min(series.min, *metric.value);
  series.max = std::max(series.max, *metric.value);
}

std::vector<Series> Summary::series() const {
  std::vector<Series> all = series_;
  for (Series& series : all)
    if (series.kind == Kind::power && series.label == subject::combined && series.is_known())
      total_the_parts(series, all);
  std::erase_if(all, [](const Series& series) { return !series.is_known() && series.why_unknown == Status::missing; });
  return all;
}

// A frequency is missing whenever nothing ran, which is no gap. Nor is the jitter of a driver's timestamps.
bool Summary::has_gaps(const Series& series) const {
  const bool is_frequency = series.kind == Kind::frequency || series.kind == Kind::requested;
  return series.is_known() && !is_frequency && seconds_ - series.mean.weight > std::min(0.01 * seconds_, 0.1);
}

std::string Summary::remarks(const Series& series) const {
  std::string text;
  const auto add = [&](std::string_view part) { (text += text.empty() ? "" : "; ") += part; };
  for (const std::string& source : series.sources)
    add(series.partial ? source + " only" : source);
  if (series.estimate)
    add("estimate");
  if (has_gaps(series))
    add(std::format("known for {:.0f}% of the time, otherwise {}",
                    std::floor(100 * series.mean.weight / seconds_ + 1e-6), to_string(series.why_unknown)));
  return text;
}

} // namespace ioreport::display
