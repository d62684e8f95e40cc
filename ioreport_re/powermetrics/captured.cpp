#include "ioreport_re/powermetrics/captured.h"

#include "ioreport_re/power/names.h"
#include "support/error.h"

#include <algorithm>
#include <ctime>

namespace ioreport::powermetrics {
namespace {

constexpr double longest_report_ns = 1e17; // three years
constexpr std::string_view source_name = "powermetrics";

void complete(Residency& residency) {
  if (!residency.active && residency.idle)
    residency.active = std::max(0.0, 1 - *residency.idle - residency.down.value().value_or(0));
  const auto is_share = [](Figure share) { return share.value().value_or(0) <= 1.001; };
  if (!residency.active || !is_share(residency.active) || !is_share(residency.idle) || !is_share(residency.down)) {
    residency = {};
    return;
  }
  residency.status = Status::known;
  if (residency.mhz.value() == 0.0)
    residency.mhz = Status::missing;
}

void complete(ClusterFigures& cluster, Mean& all_cores) {
  complete(cluster.residency);
  Mean own_cores;
  for (CoreFigures& core : cluster.cores) {
    complete(core.residency);
    core.tier = cluster.name.starts_with('E')   ? Tier::efficiency
                : cluster.name.starts_with('S') ? Tier::super
                                                : Tier::performance;
    own_cores.add(core.residency.active);
    all_cores.add(core.residency.active);
  }
  cluster.load = own_cores.result();
  // On a base M3 or M4, a cluster can read 0% and 0 MHz while its cores work.
  if (cluster.residency.active.value() == 0.0 && cluster.load.value().value_or(0) > 0 &&
      cluster.residency.idle.value() >= 1.0)
    cluster.residency = {};
}

} // namespace

CapturedReport start_report(bool is_summary, std::int64_t unix_time, double nanoseconds) {
  constexpr std::int64_t ns_per_second = 1'000'000'000;
  if (nanoseconds > longest_report_ns || unix_time < 0 || unix_time > INT64_MAX / ns_per_second / 2)
    throw uncache::Error("the report's date or length is out of range");
  return {is_summary,
          {.unix_ns = unix_time * ns_per_second,
           .ticks = static_cast<std::uint64_t>(nanoseconds),
           .seconds = nanoseconds / 1e9}};
}

std::optional<std::int64_t> take_time(std::string_view& text, const char* format) {
  const std::string start(text.substr(0, 64));
  std::tm fields{};
  const char* end = ::strptime(start.c_str(), format, &fields);
  if (end == nullptr)
    return std::nullopt;
  text.remove_prefix(end - start.c_str());
  return ::timegm(&fields);
}

ClusterFigures& cluster_named(std::string_view name, Figures& figures, CaptureStore& store) {
  if (const auto found = std::ranges::find(figures.clusters, name, &ClusterFigures::name);
      found != figures.clusters.end())
    return *found;
  const std::string& kept = *store.names.emplace(name).first;
  if (store.names.size() > names::most_cpus)
    throw uncache::Error("there are more than {} clusters", names::most_cpus);
  return figures.clusters.emplace_back(kept);
}

CoreFigures& core_numbered(double cpu, Figures& figures) {
  if (figures.clusters.empty())
    figures.clusters.emplace_back("Cluster");
  if (cpu >= names::most_cpus)
    throw uncache::Error("there are more than {} CPUs", names::most_cpus);
  const auto number = static_cast<unsigned>(cpu);
  std::vector<CoreFigures>& cores = figures.clusters.back().cores;
  const auto found = std::ranges::find(cores, number, &CoreFigures::cpu);
  return found != cores.end() ? *found : cores.emplace_back(number);
}

void set_steps(Residency& residency, const std::vector<CapturedStep>& steps, const Figures& figures,
               CaptureStore& store) {
  std::vector<double> table;
  residency.step_ticks.clear();
  for (const auto [mhz, nanoseconds] : steps) {
    table.push_back(mhz);
    residency.step_ticks.push_back(static_cast<std::uint64_t>(std::min(nanoseconds, longest_report_ns)));
  }
  residency.total_ticks = figures.ticks;
  residency.step_mhz = *store.tables.insert(std::move(table)).first;
}

Power captured_power(double milliwatts, const Figures& figures) {
  constexpr double most_milliwatts = 1e9; // Apple's program shows a counter that went backwards as about 10^19
  if (milliwatts > most_milliwatts)
    return {.status = Status::reset};
  return Power::over(figures.seconds, milliwatts * figures.seconds, source_name);
}

std::uint64_t thermal_level_named(std::string_view name) {
  std::uint64_t level = 0;
  while (thermal_pressure_name(level) != name && thermal_pressure_name(level) != thermal_pressure_name(UINT64_MAX))
    ++level;
  return level;
}

void complete(Figures& figures) {
  Mean all_cores;
  for (ClusterFigures& cluster : figures.clusters)
    complete(cluster, all_cores);
  figures.cpu_load = all_cores.result();
  complete(figures.gpu.residency);
  // Before macOS 13 there was only "Package Power", which holds more than these three.
  if (figures.combined_power.status == Status::missing && figures.cpu_power && figures.gpu_power && figures.ane_power)
    figures.combined_power = Power::over(
        figures.seconds, figures.cpu_power.millijoules + figures.gpu_power.millijoules + figures.ane_power.millijoules,
        source_name);
}

} // namespace ioreport::powermetrics
