#pragma once

#include "ioreport_re/power/figures.h"
#include "ioreport_re/power/interval.h"
#include "ioreport_re/powermetrics/options.h"

#include <cstdint>
#include <format>
#include <iterator>
#include <string>

namespace ioreport::powermetrics {

enum class ReportKind : std::uint8_t { sampled, lifetime, summary };

/// What one report is written from.
struct Report {
  ReportKind kind;
  const Options& options;
  const Interval& interval;
  const Figures& figures;

  /// The report on the time since boot shows none.
  [[nodiscard]] double shown_seconds() const { return kind == ReportKind::lifetime ? 0 : interval.seconds; }
  [[nodiscard]] double per_second(std::uint64_t count) const { return static_cast<double>(count) / interval.seconds; }
};

template <typename... Args>
void append(std::string& out, std::format_string<Args...> format, Args&&... args) {
  std::vformat_to(std::back_inserter(out), format.get(), std::make_format_args(args...));
}

} // namespace ioreport::powermetrics
