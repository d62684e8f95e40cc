#include "ioreport_re/power/model.h"

#include "ioreport_re/power/layout.h"

#include <algorithm>

namespace ioreport {
namespace {

std::optional<Residency> measure_if_present(const std::optional<StateCounter>& counter, const Interval& interval) {
  return counter ? std::optional(measure_residency(counter, interval)) : std::nullopt;
}

Residency cluster_residency(const Layout& layout, const Layout::Cluster& cluster, Residency requested,
                            const Interval& interval) {
  if (!layout.hardware_counts)
    return requested;
  Residency hardware = measure_residency(cluster.hardware, interval);
  if (layout.hardware_counts_idle)
    return hardware;
  Residency merged = merge_residency(requested, std::move(hardware));
  if (merged.idle.value() == 1.0) // such a hardware channel holds its last step through idle time
    merged.mhz = Status::missing;
  return merged;
}

void measure_cpu(const Layout& layout, const Interval& interval, Figures& figures) {
  Mean all_cores;
  unsigned cpu = 0;
  figures.clusters.reserve(layout.clusters.size());
  for (const Layout::Cluster& cluster : layout.clusters) {
    ClusterFigures& measured = figures.clusters.emplace_back(cluster.name, layout.hardware_counts);
    Residency requested = measure_residency(cluster.requested, interval);
    measured.requested_mhz = requested.mhz;
    measured.residency = cluster_residency(layout, cluster, std::move(requested), interval);
    measured.online = measure_if_present(cluster.online, interval);
    measured.power = cluster.energy.measure(interval);

    Mean own_cores;
    measured.cores.reserve(cluster.cores.size());
    for (const Layout::Core& core : cluster.cores) {
      measured.cores.push_back({cpu++, core.tier, measure_residency(core.states, interval)});
      own_cores.add(measured.cores.back().residency.active);
      all_cores.add(measured.cores.back().residency.active);
    }
    measured.load = own_cores.result();
  }
  figures.cpu_load = all_cores.result();
}

EngineFigures measure_engine(const Layout::Engine& engine, const Interval& interval) {
  return {.id = engine.id,
          .die = engine.die,
          .id_on_die = engine.id_on_die,
          .residency =
              merge_residency(measure_residency(engine.online, interval), measure_residency(engine.steps, interval)),
          .power = engine.energy.measure(interval)};
}

Power combine(const Layout& layout, const Figures& figures) {
  const bool gpu = layout.gpu_energy.exists();
  const bool ane = layout.ane_energy.exists();
  Power total = figures.cpu_power;
  for (const Power* part : {gpu ? &figures.gpu_power : nullptr, ane ? &figures.ane_power : nullptr}) {
    if (part == nullptr)
      continue;
    if (total)
      total.status = part->status;
    total.millijoules += part->millijoules;
    total.counted_millijoules += part->counted_millijoules;
    total.counted_seconds = std::max(total.counted_seconds, part->counted_seconds);
  }
  if (!total)
    return {.status = total.status};
  total.partial = !gpu || !ane;
  total.source = gpu && ane ? "CPU + GPU + ANE" : gpu ? "CPU + GPU" : ane ? "CPU + ANE" : "CPU";
  return total;
}

double slept_seconds(const Interval& interval) {
  const std::optional<std::uint64_t>& from = interval.before.continuous_ticks;
  const std::optional<std::uint64_t>& to = interval.after.continuous_ticks;
  if (!from || !to || *to < *from)
    return 0;
  constexpr double least = 0.1; // the two clocks are read one after the other
  const double gap = interval.timebase.seconds(*to - *from) - interval.seconds;
  return gap < least ? 0 : gap;
}

} // namespace

Model::Model(const Machine& machine, const Snapshot& first) : layout_(std::make_shared<Layout>(machine, first)) {}

std::span<const std::string> Model::notes() const { return layout_->notes; }

Figures Model::measure(const Snapshot& only) const { return measure({.ticks = only.ticks}, only); }

Figures Model::measure(const Snapshot& before, const Snapshot& after) const {
  const Layout& layout = *layout_;
  const Interval interval{before, after, layout.timebase};
  Figures figures{.unix_ns = after.unix_ns,
                  .ticks = interval.ticks,
                  .seconds = interval.seconds,
                  .slept_seconds = slept_seconds(interval),
                  .cpu_power = layout.cpu_energy.measure(interval),
                  .gpu_power = layout.gpu_energy.measure(interval),
                  .ane_power = layout.ane_energy.measure(interval),
                  .dram_power = layout.dram_energy.measure(interval),
                  .gpu = {.residency = measure_residency(layout.gpu_states, interval),
                          .requested = measure_if_present(layout.gpu_requested, interval),
                          .software = measure_if_present(layout.gpu_software, interval)},
                  .thermal_level = after.thermal_level};
  figures.combined_power = combine(layout, figures);
  measure_cpu(layout, interval, figures);
  for (const Layout::Engine& engine : layout.engines)
    figures.engines.push_back(measure_engine(engine, interval));
  layout.sensors.measure(interval, figures);
  return figures;
}

} // namespace ioreport
