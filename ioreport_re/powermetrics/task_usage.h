#pragma once

#include "ioreport_re/power/interval.h"
#include "ioreport_re/powermetrics/options.h"

#include <cstdint>
#include <span>
#include <vector>

namespace ioreport::powermetrics {

/// What a task, or several, did in an interval.
struct TaskUsage {
  Task used;               ///< its counters are differences
  std::uint64_t ticks = 0; ///< how much of the interval it lived

  [[nodiscard]] std::uint64_t cpu_ticks() const { return used.user_ticks + used.system_ticks; }
};

struct CoalitionUsage {
  TaskUsage total; ///< named after the oldest of its tasks
  std::vector<TaskUsage> tasks;
};

/// The tasks that used the CPU, in the order asked for.
[[nodiscard]] std::vector<TaskUsage> task_usage(const Interval& interval, const TaskOptions& options);

/// The same by coalition. A task whose coalition is unknown stands alone.
[[nodiscard]] std::vector<CoalitionUsage> coalition_usage(const Interval& interval, const TaskOptions& options);

/// Their sum, as the row ALL_TASKS.
[[nodiscard]] TaskUsage total_usage(std::span<const TaskUsage> tasks, const Interval& interval);

} // namespace ioreport::powermetrics
