#include "ioreport_re/powermetrics/task_usage.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace ioreport::powermetrics {
namespace {

constexpr std::array counters = {&Task::user_ticks,   &Task::system_ticks, &Task::interrupt_wakeups,
                                 &Task::idle_wakeups, &Task::bytes_read,   &Task::bytes_written,
                                 &Task::pageins,      &Task::instructions, &Task::cycles};

/// A process ID alone may have been used again.
auto identity(const Task& task) { return std::pair(task.pid, task.started_ticks); }

std::optional<TaskUsage> usage_of(const Task& task, const Task* earlier, const Interval& interval) {
  if (earlier == nullptr) {
    const bool is_new = task.started_ticks >= interval.before.ticks && task.started_ticks < interval.after.ticks;
    return is_new ? std::optional(TaskUsage{task, interval.after.ticks - task.started_ticks}) : std::nullopt;
  }
  TaskUsage usage{task, interval.ticks};
  for (const auto counter : counters) {
    if (task.*counter < earlier->*counter)
      return std::nullopt;
    usage.used.*counter -= earlier->*counter;
  }
  return usage;
}

/// Rows are sorted by this, least first.
double rank(const TaskUsage& usage, const Interval& interval, const TaskOptions& options) {
  const double cpu_us = interval.timebase.nanoseconds(usage.cpu_ticks()) / 1e3;
  const auto wakeups = static_cast<double>(usage.used.idle_wakeups);
  switch (options.order) {
  case TaskOptions::Order::pid:
    return usage.used.pid;
  case TaskOptions::Order::wakeups:
    return -wakeups;
  case TaskOptions::Order::cputime:
    return -cpu_us;
  case TaskOptions::Order::composite:
    return -(cpu_us + wakeups * static_cast<double>(options.wakeup_cost_us));
  }
  std::unreachable();
}

} // namespace

std::vector<TaskUsage> task_usage(const Interval& interval, const TaskOptions& options) {
  if (!interval.before.tasks || !interval.after.tasks || interval.ticks == 0)
    return {};
  std::map<decltype(identity({})), const Task*> earlier;
  for (const Task& task : *interval.before.tasks)
    earlier[identity(task)] = &task;
  std::vector<TaskUsage> rows;
  for (const Task& task : *interval.after.tasks)
    if (auto usage = usage_of(task, earlier[identity(task)], interval); usage && usage->cpu_ticks() != 0)
      rows.push_back(std::move(*usage));
  std::ranges::stable_sort(rows, {}, [&](const TaskUsage& usage) { return rank(usage, interval, options); });
  return rows;
}

std::vector<CoalitionUsage> coalition_usage(const Interval& interval, const TaskOptions& options) {
  const auto key = [](const Task& task) { return std::pair(task.coalition, task.coalition ? 0 : task.pid); };
  std::map<decltype(key({})), std::vector<TaskUsage>> members;
  for (TaskUsage& usage : task_usage(interval, options))
    members[key(usage.used)].push_back(std::move(usage));
  if (members.empty())
    return {};

  std::map<decltype(key({})), const Task*> leaders;
  for (const Task& task : *interval.after.tasks)
    if (const Task*& leader = leaders[key(task)]; leader == nullptr || task.started_ticks < leader->started_ticks)
      leader = &task;

  std::vector<CoalitionUsage> rows;
  for (auto& [id, tasks] : members) {
    TaskUsage total = total_usage(tasks, interval);
    total.used.pid = leaders[id]->pid;
    total.used.name = leaders[id]->name;
    total.used.coalition = id.first;
    rows.push_back({std::move(total), std::move(tasks)});
  }
  std::ranges::stable_sort(rows, {}, [&](const CoalitionUsage& row) { return rank(row.total, interval, options); });
  return rows;
}

TaskUsage total_usage(std::span<const TaskUsage> tasks, const Interval& interval) {
  TaskUsage total{{.pid = -2, .name = "ALL_TASKS"}, interval.ticks};
  for (const TaskUsage& task : tasks)
    for (const auto counter : counters)
      total.used.*counter += task.used.*counter;
  return total;
}

} // namespace ioreport::powermetrics
