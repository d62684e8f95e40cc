#include "ioreport_re/powermetrics/sections.h"

#include "ioreport_re/powermetrics/task_usage.h"
#include "support/escape.h"

#include <array>

namespace ioreport::powermetrics {
namespace {

/// The rates of one row.
struct Rates {
  const Report& report;
  const TaskUsage& usage;

  [[nodiscard]] double cpu_ms() const { return report.interval.timebase.nanoseconds(usage.cpu_ticks()) / 1e6; }
  [[nodiscard]] double of(double amount) const { return amount / report.interval.timebase.seconds(usage.ticks); }
  [[nodiscard]] double of(std::uint64_t count) const { return of(static_cast<double>(count)); }
  [[nodiscard]] double cpu_ms_per_sample_second() const { return cpu_ms() / report.interval.seconds; }
  [[nodiscard]] double user_share() const {
    return static_cast<double>(usage.used.user_ticks) / static_cast<double>(usage.cpu_ticks());
  }
};

void append_heading(std::string& out, const Report& report) {
  const TaskOptions& options = report.options.tasks;
  const bool summary = report.kind == ReportKind::summary;
  out += "*** Running tasks ***\n\nName                               ID     CPU ms/s  ";
  if (options.sample_time)
    out += summary ? "samp ms/s " : "samp ms/s  ";
  out += summary ? "[total]     User%  Deadlines/s [total] (<2 ms, 2-5 ms)  Wakeups/s [total] (Intr, Pkg idle)  Dead"
                 : "User%  Deadlines (<2 ms, 2-5 ms)  Wakeups (Intr, Pkg idle)";
  out += options.io ? "  Bytes Read  Bytes Written  Pageins" : "";
  out += options.ipc ? "  Instr/s      Cycles/s\n" : "\n";
}

// libproc has no count of timer deadlines. A dash holds their place, so that a reader that splits at spaces still
// finds the wakeups.
void append_row(std::string& out, const Report& report, const TaskUsage& usage, std::string_view indent,
                const std::string& id) {
  const TaskOptions& options = report.options.tasks;
  const Task& used = usage.used;
  const Rates rates{report, usage};
  const bool summary = report.kind == ReportKind::summary;
  append(out, "{:<32}   {:<5}  {:<7.2f}   ", std::string(indent) + uncache::for_terminal(used.name), id,
         rates.of(rates.cpu_ms()));
  if (options.sample_time)
    append(out, "{:<7.2f}   {}", rates.cpu_ms_per_sample_second(), summary ? "" : " ");
  if (summary)
    append(out, "[{:<9.2f}] {:<6.2f} -       [-      ] -       [-      ]  {:<7.2f} [{:<7}] {:<7.2f} [{:<7}] N     ",
           rates.cpu_ms(), rates.user_share() * 100, rates.of(used.interrupt_wakeups), used.interrupt_wakeups,
           rates.of(used.idle_wakeups), used.idle_wakeups);
  else
    append(out, "{:<6.2f} -       -                  {:<7.2f} {:<7.2f}           ", rates.user_share() * 100,
           rates.of(used.interrupt_wakeups), rates.of(used.idle_wakeups));
  if (options.io)
    append(out, "{:9.1f} {:14.1f} {:8.1f}   ", rates.of(used.bytes_read), rates.of(used.bytes_written),
           rates.of(used.pageins));
  if (options.ipc)
    append(out, "{:<12.0f} {:.0f}", rates.of(used.instructions), rates.of(used.cycles));
  out += '\n';
}

void write_counters(PlistWriter& plist, const Report& report, const TaskUsage& usage, bool is_task) {
  const Rates rates{report, usage};
  const auto write_rate = [&](const std::string& key, std::uint64_t count) {
    plist.key(key).integer(count);
    plist.key(key + "_per_s").real(rates.of(count));
  };
  plist.key("cputime_ns").truncated(report.interval.timebase.nanoseconds(usage.cpu_ticks()));
  plist.key("cputime_ms_per_s").real(rates.of(rates.cpu_ms()));
  plist.key("cputime_sample_ms_per_s").real(rates.cpu_ms_per_sample_second());
  if (is_task)
    plist.key("cputime_userland_ratio").real(rates.user_share());
  write_rate("intr_wakeups", usage.used.interrupt_wakeups);
  write_rate("idle_wakeups", usage.used.idle_wakeups);
  write_rate("diskio_bytesread", usage.used.bytes_read);
  write_rate("diskio_byteswritten", usage.used.bytes_written);
  if (is_task)
    write_rate("pageins", usage.used.pageins);
  if (report.options.tasks.ipc) {
    plist.key("cpu_instructions").integer(usage.used.instructions);
    plist.key("cpu_cycles").integer(usage.used.cycles);
  }
}

void write_task(PlistWriter& plist, const Report& report, const TaskUsage& usage) {
  plist.key("pid").signed_integer(usage.used.pid);
  plist.key("name").string(usage.used.name);
  plist.key("started_abstime_ns").truncated(report.interval.timebase.nanoseconds(usage.used.started_ticks));
  plist.key("interval_ns").truncated(report.interval.timebase.nanoseconds(usage.ticks));
  write_counters(plist, report, usage, true);
}

} // namespace

void tasks_text(std::string& out, const Report& report) {
  const auto append_tasks = [&](std::span<const TaskUsage> tasks, std::string_view indent) {
    for (const TaskUsage& task : tasks)
      append_row(out, report, task, indent, std::to_string(task.used.pid));
  };
  append_heading(out, report);
  const std::vector<TaskUsage> tasks = task_usage(report.interval, report.options.tasks);
  if (report.options.tasks.coalitions) {
    for (const auto& [total, members] : coalition_usage(report.interval, report.options.tasks)) {
      append_row(out, report, total, "", total.used.coalition ? std::to_string(*total.used.coalition) : "-");
      append_tasks(members, "  ");
    }
  } else {
    append_tasks(tasks, "");
  }
  if (!tasks.empty())
    append_tasks(std::array{total_usage(tasks, report.interval)}, "");
}

void tasks_plist(PlistWriter& plist, const Report& report) {
  const auto write = [&](const TaskUsage& task) { write_task(plist, report, task); };
  const std::vector<TaskUsage> tasks = task_usage(report.interval, report.options.tasks);
  if (report.options.tasks.coalitions) {
    plist.array("coalitions", coalition_usage(report.interval, report.options.tasks), [&](const CoalitionUsage& row) {
      if (row.total.used.coalition)
        plist.key("id").integer(*row.total.used.coalition);
      plist.key("name").string(row.total.used.name);
      write_counters(plist, report, row.total, false);
      plist.array("tasks", row.tasks, write);
    });
  } else {
    plist.array("tasks", tasks, write);
  }
  if (!tasks.empty())
    plist.dictionary("all_tasks", [&] { write(total_usage(tasks, report.interval)); });
}

} // namespace ioreport::powermetrics
