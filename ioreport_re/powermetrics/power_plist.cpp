#include "ioreport_re/powermetrics/sections.h"

#include <ranges>

namespace ioreport::powermetrics {
namespace {

/// Writes the keys that clusters, cores, the GPU and the ANE share. Nothing, if the residency is unknown.
struct ResidencyWriter {
  PlistWriter& plist;
  Timebase timebase;
  const Residency& residency;

  /// freq_hz is in Hz for the CPU, but in MHz for the GPU and the ANE.
  void frequency(double scale) const {
    if (!residency.step_mhz.empty())
      plist.key("freq_hz").real(residency.mhz.value().value_or(0) * scale);
  }

  void rest() const {
    if (residency.idle) {
      plist.key("idle_ns").truncated(timebase.nanoseconds(residency.idle_ticks));
      plist.key("idle_ratio").real(*residency.idle);
    }
    if (residency.down) {
      plist.key("down_ns").truncated(timebase.nanoseconds(residency.down_ticks));
      plist.key("down_ratio").real(*residency.down);
    }
  }

  void frequency_steps() const {
    if (!residency.step_mhz.empty())
      steps("dvfm_states", [&](std::size_t step) { plist.key("freq").rounded(residency.step_mhz[step]); });
  }

  void named_steps(std::string_view list, std::string_view key) const {
    if (residency)
      steps(list, [&](std::size_t step) { plist.key(key).string(residency.step_names[step]); });
  }

  void steps(std::string_view list, auto write_label) const {
    plist.array(list, std::views::iota(0UZ, residency.step_ticks.size()), [&](std::size_t step) {
      const std::uint64_t ticks = residency.step_ticks[step];
      write_label(step);
      plist.key("used_ns").truncated(timebase.nanoseconds(ticks));
      plist.key("used_ratio")
          .real(ticks == 0 ? 0 : static_cast<double>(ticks) / static_cast<double>(residency.total_ticks));
    });
  }

  void all(double frequency_scale) const {
    frequency(frequency_scale);
    rest();
    frequency_steps();
  }
};

constexpr double in_hz = 1e6;
constexpr double in_mhz = 1;

void write_cluster(PlistWriter& plist, Timebase timebase, const ClusterFigures& cluster) {
  plist.key("name").string(cluster.name);
  plist.key("hw_resid_counters").boolean(cluster.hardware_counted);
  ResidencyWriter{plist, timebase, cluster.residency}.all(in_hz);
  if (const std::optional<Residency>& online = cluster.online; online && *online) // Apple's is single precision too
    plist.key("online_ratio").real(static_cast<float>(online->step_ticks[0]) / static_cast<float>(online->total_ticks));
  plist.array("cpus", cluster.cores, [&](const CoreFigures& core) {
    plist.key("cpu").integer(core.cpu);
    ResidencyWriter{plist, timebase, core.residency}.all(in_hz);
  });
}

} // namespace

void cpu_plist(PlistWriter& plist, const Report& report) {
  const Figures& figures = report.figures;
  const auto write_block = [&](const std::string& block, const Power& power) {
    if (!power)
      return;
    plist.key(block + "_energy").on_next_line().rounded(power.millijoules);
    plist.key(block + "_power").on_next_line().real(*power.milliwatts());
  };
  plist.dictionary("processor", [&] {
    plist.array("clusters", figures.clusters,
                [&](const ClusterFigures& cluster) { write_cluster(plist, report.interval.timebase, cluster); });
    write_block("cpu", figures.cpu_power);
    write_block("gpu", figures.gpu_power);
    write_block("ane", figures.ane_power);
    if (figures.combined_power)
      plist.key("combined_power").on_next_line().real(*figures.combined_power.milliwatts());
  });
}

void gpu_plist(PlistWriter& plist, const Report& report) {
  const GpuFigures& gpu = report.figures.gpu;
  const Timebase timebase = report.interval.timebase;
  plist.dictionary("gpu", [&] {
    ResidencyWriter{plist, timebase, gpu.residency}.all(in_mhz);
    if (gpu.requested)
      ResidencyWriter{plist, timebase, *gpu.requested}.named_steps("sw_requested_state", "sw_req_state");
    if (gpu.software)
      ResidencyWriter{plist, timebase, *gpu.software}.named_steps("sw_state", "sw_state");
    if (report.figures.gpu_power)
      plist.key("gpu_energy").rounded(report.figures.gpu_power.millijoules);
  });
}

void ane_plist(PlistWriter& plist, const Report& report) {
  if (report.figures.engines.empty())
    return;
  plist.array("ane", report.figures.engines, [&](const EngineFigures& engine) {
    plist.key("ane-id").integer(engine.id);
    plist.key("die-id").integer(engine.die);
    plist.key("die-ane-id").integer(engine.id_on_die);
    plist.key("hw_resid_counters").boolean(false);
    const ResidencyWriter residency{plist, report.interval.timebase, engine.residency};
    residency.frequency(in_mhz);
    residency.frequency_steps();
    residency.rest();
    if (engine.power)
      plist.key("ane_energy").rounded(engine.power.millijoules);
  });
}

void thermal_plist(PlistWriter& plist, const Report& report) {
  if (const auto level = report.figures.thermal_level)
    plist.key("thermal_pressure").string(thermal_pressure_name(*level));
}

} // namespace ioreport::powermetrics
