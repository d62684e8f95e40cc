#include "ioreport_re/powermetrics/session.h"

#include "ioreport_re/power/frequency_tables.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/powermetrics/frame.h"
#include "ioreport_re/powermetrics/notes.h"

#include <utility>

namespace ioreport::powermetrics {
namespace {

/// The machine as it booted: the counters of `snapshot`, all at 0.
Snapshot at_boot(Snapshot snapshot) {
  snapshot.ticks = 0;
  for (Element& element : snapshot.elements)
    element = {.type = element.type};
  snapshot.network = NetworkCounters();
  snapshot.disks = DiskCounters();
  snapshot.interrupts.assign(snapshot.interrupts.size(), {});
  snapshot.tasks.emplace();
  return snapshot;
}

/// The samplers asked for, but for those that need a power manager where there is none, as in a virtual machine.
std::vector<Sampler> working_samplers(const Options& options, const Machine& machine, const Host& host) {
  const std::string_view path = power_manager_path(machine);
  std::vector<Sampler> samplers;
  for (const Sampler sampler : options.samplers) {
    const bool needs_tables =
        sampler == Sampler::cpu_power || sampler == Sampler::gpu_power || sampler == Sampler::ane_power;
    if (needs_tables && !machine.registry.contains(path))
      host.note(std::format("ERROR: cannot find the IO registry entry for {}", path));
    else
      samplers.push_back(sampler);
  }
  return samplers;
}

class Reporter {
public:
  Reporter(const Options& options, const Source& source, const Snapshot& baseline, const Host& host)
      : options_(options), host_(host), frame_(source.machine(), source.is_live()), model_(source.machine(), baseline),
        samplers_(working_samplers(options, source.machine(), host)),
        notes_(model_.layout(), [&host](std::string_view note) { host.note(std::format("powermetrics: {}", note)); }) {}

  void begin() const {
    if (!options_.plist)
      host_.write(frame_.header());
  }

  void report(ReportKind kind, const Snapshot& before, const Snapshot& after) {
    const Interval interval{before, after, model_.layout().timebase};
    const Figures figures = model_.measure(before, after);
    const Report report{kind, options_, interval, figures};
    for (const Sampler sampler : samplers_)
      notes_.review(sampler, report);
    const bool is_first = out_.empty();
    out_.assign(options_.plist && !is_first ? 1 : 0, '\0');
    if (options_.plist)
      frame_.append_plist(out_, report, samplers_);
    else
      frame_.append_text(out_, report, samplers_);
    host_.write(out_);
  }

private:
  const Options& options_;
  const Host& host_;
  Frame frame_;
  Model model_;
  std::vector<Sampler> samplers_;
  Notes notes_;
  std::string out_;
};

} // namespace

void run(const Options& options, Source& source, const Host& host) {
  Snapshot baseline;
  if (!source.read(baseline))
    throw uncache::Error("there are no samples to replay");
  Reporter reporter(options, source, baseline, host);
  reporter.begin();
  if (options.initial_usage)
    reporter.report(ReportKind::lifetime, at_boot(baseline), baseline);

  Snapshot latest = baseline;
  Snapshot next;
  for (std::int64_t done = 0; (options.count == -1 || done < options.count) && host.wait() && source.read(next);
       ++done) {
    reporter.report(ReportKind::sampled, latest, next);
    std::swap(latest, next);
  }
  if (options.usage_summary) {
    source.read(latest); // at the end of a recording, its last snapshot serves
    reporter.report(ReportKind::summary, baseline, latest);
  }
}

} // namespace ioreport::powermetrics
