#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What is known about one interval. Every view in here points into the Model that computed it.
namespace ioreport {

enum class Status : std::uint8_t {
  known,
  missing, ///< the machine does not have it, or did not give it this time
  warmup,  ///< a counter that has been read only once so far
  reset,   ///< a counter that went backwards
  stale,   ///< a counter that its driver has not refreshed
};

[[nodiscard]] std::string_view to_string(Status status);

/// A number, or the reason why there is none.
class Figure {
public:
  Figure() = default;
  Figure(double value) : value_(value), status_(Status::known) {}
  Figure(Status why_unknown) : status_(why_unknown) {}

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] std::optional<double> value() const { return *this ? std::optional(value_) : std::nullopt; }
  explicit operator bool() const { return status_ == Status::known; }
  double operator*() const { return value_; }

private:
  double value_ = 0;
  Status status_ = Status::missing;
};

/// The mean of some figures, which is unknown if one of them is.
class Mean {
public:
  void add(Figure figure) {
    if (count_++ == 0 || status_ == Status::known)
      status_ = figure.status();
    sum_ += figure.value().value_or(0);
  }
  [[nodiscard]] Figure result() const { return status_ == Status::known ? Figure(sum_ / count_) : status_; }

private:
  Status status_ = Status::missing;
  double sum_ = 0;
  unsigned count_ = 0;
};

struct Power {
  Status status = Status::missing;
  /// The mean power, times the length of the interval.
  double millijoules = 0;
  double interval_seconds = 0;
  /// The time in which the energy was counted. A counter that is refreshed late covers more than the interval, and
  /// the power is then an average over that time.
  double counted_seconds = 0;
  double counted_millijoules = 0;
  std::string_view source{}; ///< such as "Energy Model", "CLPC" or "SMC PSTR"
  bool estimate = false;     ///< from histograms of power levels, not from an energy counter
  bool partial = false;      ///< a total without a part that this machine does not report at all

  /// Energy that was counted in just this interval.
  [[nodiscard]] static Power over(double seconds, double millijoules, std::string_view source) {
    return {Status::known, millijoules, seconds, seconds, millijoules, source};
  }

  explicit operator bool() const { return status == Status::known; }
  [[nodiscard]] Figure milliwatts() const { return *this ? Figure(millijoules / interval_seconds) : status; }
  [[nodiscard]] Figure watts() const { return *this ? Figure(*milliwatts() / 1e3) : status; }
  /// The energy of `counted_seconds`: what a total over many intervals adds up.
  [[nodiscard]] Figure joules() const { return *this ? Figure(counted_millijoules / 1e3) : status; }
  /// Whether the figure is an average over clearly more than the interval.
  [[nodiscard]] bool is_long_average() const { return *this && counted_seconds > 1.5 * interval_seconds; }
};

/// How a core, a cluster or an engine spent the interval. Shares run from 0 to 1.
struct Residency {
  Status status = Status::missing;
  Figure active{};
  Figure idle{};
  Figure down{}; ///< missing on chips that have no such state
  /// The mean over the time that it ran. Missing if it never ran, or if no table of frequencies fits its steps.
  Figure mhz{};

  std::uint64_t idle_ticks = 0;
  std::uint64_t down_ticks = 0;
  std::vector<std::uint64_t> step_ticks{};
  std::uint64_t total_ticks = 0;             ///< what `step_ticks` are shares of
  std::span<const double> step_mhz{};        ///< one for each step, or empty
  std::span<const std::string> step_names{}; ///< likewise

  explicit operator bool() const { return status == Status::known; }
};

enum class Tier : std::uint8_t { efficiency, performance, super };

/// "Efficiency", "Performance" or "Super".
[[nodiscard]] std::string_view to_string(Tier tier);

struct CoreFigures {
  unsigned cpu = 0;
  Tier tier = Tier::efficiency;
  Residency residency{}; ///< a core reports the step that was requested
};

struct ClusterFigures {
  std::string_view name{}; ///< as powermetrics has it: "E-Cluster", "P1-Cluster"
  /// Whether `residency` has the steps that ran, and not those that were requested.
  bool hardware_counted = false;
  Residency residency{}; ///< a cluster is active while any of its cores is, so this is not its load
  Figure requested_mhz{};
  Figure load{};                     ///< the mean active share of its cores
  std::optional<Residency> online{}; ///< active while the cluster is powered; not on every chip
  Power power{};
  std::vector<CoreFigures> cores{};
};

struct GpuFigures {
  Residency residency{};
  std::optional<Residency> requested{}; ///< by the boost controller
  std::optional<Residency> software{};
};

/// One engine of the Apple Neural Engine.
struct EngineFigures {
  std::uint32_t id = 0;
  std::uint32_t die = 0;
  std::uint32_t id_on_die = 0;
  Residency residency{};
  Power power{};
};

/// Degrees Celsius, over the sensors of one block that are powered.
struct Temperature {
  Figure mean{};
  Figure max{};
  std::string_view source{};
};

/// "Nominal", "Moderate", "Heavy", "Trapping", "Sleeping", or "Undefined" for any other level.
[[nodiscard]] std::string_view thermal_pressure_name(std::uint64_t level);

struct Figures {
  std::int64_t unix_ns = 0; ///< the end of the interval
  std::uint64_t ticks = 0;  ///< its length, without any time asleep
  double seconds = 0;
  double slept_seconds = 0; ///< a gap in which nothing was counted

  Power cpu_power{};
  Power gpu_power{};
  Power ane_power{};
  Power combined_power{}; ///< the three above; unknown when one of them is, but see Power::partial
  Power dram_power{};
  Power system_power{};  ///< the whole machine: an electrical reading, about a second late
  Power battery_power{}; ///< only while discharging

  std::vector<ClusterFigures> clusters{};
  Figure cpu_load{}; ///< the mean active share of all cores
  GpuFigures gpu{};
  std::vector<EngineFigures> engines{};

  Temperature cpu_temperature{};
  Temperature gpu_temperature{};
  Temperature memory_temperature{};
  std::optional<std::uint64_t> thermal_level{};
  Figure battery_percent{};
};

} // namespace ioreport
