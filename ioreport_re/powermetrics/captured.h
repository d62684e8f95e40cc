#pragma once

#include "ioreport_re/power/figures.h"
#include "ioreport_re/power/machine.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// What the readers of Apple's two formats share.
namespace ioreport::powermetrics {

struct CapturedReport {
  bool is_summary = false;
  Figures figures{};
};

/// Owns what captured figures point to.
struct CaptureStore {
  Machine machine{.timebase = {1, 1}};
  std::set<std::string, std::less<>> names{};
  std::set<std::vector<double>> tables{};
};

/// Throws Error if the length is beyond belief.
[[nodiscard]] CapturedReport start_report(bool is_summary, std::int64_t unix_time, double nanoseconds);

/// Unix seconds, from a date and time in strptime's `format`. `text` keeps what follows them.
[[nodiscard]] std::optional<std::int64_t> take_time(std::string_view& text, const char* format);

/// The report's cluster of that name, added if it is new.
ClusterFigures& cluster_named(std::string_view name, Figures& figures, CaptureStore& store);
/// That core of the report's last cluster, added if it is new.
CoreFigures& core_numbered(double cpu, Figures& figures);

struct CapturedStep {
  double mhz = 0;
  double nanoseconds = 0;
};
void set_steps(Residency& residency, const std::vector<CapturedStep>& steps, const Figures& figures,
               CaptureStore& store);

[[nodiscard]] Power captured_power(double milliwatts, const Figures& figures);
[[nodiscard]] std::uint64_t thermal_level_named(std::string_view name);

/// Works out what Apple's program does not print, and makes unknown what it is known to print wrongly.
void complete(Figures& figures);

} // namespace ioreport::powermetrics
