#pragma once

#include "cli/ioreport/display/metrics.h"

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ioreport::display {

struct WeightedMean {
  double sum = 0;
  double weight = 0;

  void add(const WeightedMean& other) {
    sum += other.sum;
    weight += other.weight;
  }
  [[nodiscard]] std::optional<double> value() const { return weight > 0 ? std::optional(sum / weight) : std::nullopt; }
};

/// One metric over a whole run.
struct Series {
  Kind kind = Kind::power;
  Scope scope = Scope::block;
  unsigned core = 0;
  std::string subject;
  std::string label;
  std::string key;

  WeightedMean mean{};            ///< its weight is the seconds for which it is known
  std::optional<double> joules{}; ///< of a power, in those seconds
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  Status why_unknown = Status::missing; ///< in the intervals in which it was not known
  std::vector<std::string> sources{};
  bool estimate = false;
  bool partial = false;
  std::vector<WeightedMean> timeline{}; ///< one for each of Summary::step_ends, or fewer

  [[nodiscard]] bool is_known() const { return mean.weight > 0; }
};

/// Means, extremes, energies and a timeline of any number of intervals, in constant memory.
class Summary {
public:
  static constexpr std::size_t most_steps = 720;

  void add(const Figures& figures);

  /// All but those that were always missing.
  [[nodiscard]] std::vector<Series> series() const;

  [[nodiscard]] std::uint64_t intervals() const { return intervals_; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double slept_seconds() const { return slept_seconds_; }
  [[nodiscard]] std::int64_t start_unix_ns() const { return start_unix_ns_; }
  /// The seconds spent at each level, by its name.
  [[nodiscard]] const std::map<std::string_view, double>& thermal_pressure() const { return thermal_pressure_; }
  /// Where each step of the timelines ends, in seconds awake since the start.
  [[nodiscard]] const std::vector<double>& step_ends() const { return step_ends_; }

  [[nodiscard]] bool has_gaps(const Series& series) const;
  /// "CLPC; known for 80% of the time, otherwise stale", or whatever else qualifies the series.
  [[nodiscard]] std::string remarks(const Series& series) const;

private:
  Series& series_for(const Metric& metric, std::size_t position);
  void extend_timeline();
  void add_to(Series& series, const Metric& metric, double interval) const;

  std::vector<Series> series_;
  std::vector<Metric> metrics_;
  std::vector<double> step_ends_;
  std::map<std::string_view, double> thermal_pressure_;
  std::uint64_t intervals_ = 0;
  std::uint64_t intervals_per_step_ = 1;
  double seconds_ = 0;
  double slept_seconds_ = 0;
  std::int64_t start_unix_ns_ = 0;
};

/// Null if there is none.
[[nodiscard]] const Series* find_series(const std::vector<Series>& all, Kind kind, std::string_view label);

} // namespace ioreport::display
