#pragma once

#include "cli/common/command.h"
#include "cli/ioreport/display/report.h"
#include "ioreport_re/live/open.h"
#include "ioreport_re/power/interval.h"
#include "ioreport_re/power/model.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ioreport::commands {

/// How often and how long to sample.
struct Pace {
  std::optional<std::uint64_t> interval_ms;
  std::optional<std::uint64_t> count;

  [[nodiscard]] std::vector<uncache::cli::Option> options();
  /// Throws UsageError if it is out of range.
  [[nodiscard]] std::chrono::milliseconds interval() const;
};

/// For a live machine: the sensors and the battery, the channels that match, and warnings on standard error.
[[nodiscard]] SourceOptions source_options(const std::vector<std::string>& channel_patterns = {});

/// Walks through a source interval by interval. It does not wait; it tells its caller until when to.
class Sampler {
public:
  using Clock = std::chrono::steady_clock;

  /// Takes the first snapshot. `name` is for the error if there is none.
  Sampler(std::unique_ptr<Source> source, const std::string& name, const Pace& pace = {});

  [[nodiscard]] const Machine& machine() const { return source_->machine(); }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] bool is_live() const { return source_->is_live(); }
  [[nodiscard]] const Snapshot& latest() const { return *after_; }
  [[nodiscard]] Interval interval() const { return {*before_, *after_, machine().timebase}; }

  /// When the next snapshot of a live machine is due.
  [[nodiscard]] Clock::time_point due() const { return due_; }
  [[nodiscard]] bool has_reached_count() const { return intervals_left_ == 0; }

  /// Takes the next snapshot. Nothing at the end of a replay, or after the count.
  /// Recorded intervals are joined until they reach the pace's, if it has one.
  std::optional<Figures> next();

  /// A report on this machine that has no intervals yet.
  [[nodiscard]] display::Report empty_report() const;

private:
  std::unique_ptr<Source> source_;
  std::unique_ptr<Snapshot> before_ = std::make_unique<Snapshot>();
  std::unique_ptr<Snapshot> after_;
  Model model_;
  std::chrono::milliseconds period_;
  double shortest_replayed_seconds_;
  std::uint64_t intervals_left_;
  Clock::time_point due_;
};

} // namespace ioreport::commands
