#include "ioreport_re/powermetrics/sections.h"

#include "support/escape.h"

namespace ioreport::powermetrics {
namespace {

/// Three characters and "%": ".00" is a little, and "  0" is none.
void append_share(std::string& out, std::uint64_t ticks, std::uint64_t total) {
  // Apple's program multiplies first, in integers, which rounds differently.
  const double hundredfold =
      ticks <= UINT64_MAX / 100 ? static_cast<double>(ticks * 100) : static_cast<double>(ticks) * 100;
  const double percent = ticks == 0 ? 0 : hundredfold / static_cast<double>(total);
  if (percent == 0)
    out += "  0%";
  else if (percent < 0.995)
    append(out, ".{:02.0f}%", percent * 100);
  else if (percent < 9.95)
    append(out, "{:3.1f}%", percent);
  else
    append(out, "{:3.0f}%", percent);
}

/// " (600 MHz: 2.3% 972 MHz:  14%)", with `append_label(step)` writing what precedes each share.
void append_steps(std::string& out, const Residency& residency, auto append_label) {
  out += " (";
  for (std::size_t step = 0; step < residency.step_ticks.size(); ++step) {
    out += step == 0 ? "" : " ";
    append_label(step);
    append_share(out, residency.step_ticks[step], residency.total_ticks);
  }
  out += ')';
}

void append_activity(std::string& out, std::string_view frequency_label, std::string_view residency_label,
                     const Residency& residency) {
  if (!residency)
    return;
  const bool has_table = !residency.step_mhz.empty();
  if (has_table)
    append(out, "{} frequency: {:.0f} MHz\n", frequency_label, residency.mhz.value().value_or(0));
  append(out, "{} active residency: {:6.2f}%", residency_label, *residency.active * 100);
  if (has_table)
    append_steps(out, residency, [&](std::size_t step) { append(out, "{:.0f} MHz: ", residency.step_mhz[step]); });
  out += '\n';
}

void append_rest(std::string& out, std::string_view name, const Residency& residency) {
  if (residency.idle)
    append(out, "{} idle residency: {:6.2f}%\n", name, *residency.idle * 100);
  if (residency.down)
    append(out, "{} down residency: {:6.2f}%\n", name, *residency.down * 100);
}

void append_named_states(std::string& out, std::string_view label, const std::optional<Residency>& states) {
  if (!states || !*states)
    return;
  out += label;
  append_steps(out, *states, [&](std::size_t step) {
    uncache::append_for_terminal(out, states->step_names[step]);
    out += " : ";
  });
  out += '\n';
}

void append_power(std::string& out, std::string_view label, const Power& power) {
  if (power)
    append(out, "{}: {:.0f} mW\n", label, *power.milliwatts());
}

void append_cluster(std::string& out, const ClusterFigures& cluster) {
  if (cluster.online && *cluster.online)
    append(out, "{} Online: {:.0f}%\n", cluster.name, *cluster.online->active * 100);
  const std::string label = std::format("{} {}", cluster.name, cluster.hardware_counted ? "HW" : "SW");
  append_activity(out, label + " active", label, cluster.residency);
  append_rest(out, cluster.name, cluster.residency);
  for (const CoreFigures& core : cluster.cores) {
    const std::string name = std::format("CPU {}", core.cpu);
    append_activity(out, name, name, core.residency);
    append_rest(out, name, core.residency);
  }
  out += '\n';
}

} // namespace

void cpu_text(std::string& out, const Report& report) {
  out += "\n**** Processor usage ****\n\n";
  for (const ClusterFigures& cluster : report.figures.clusters)
    append_cluster(out, cluster);
  append_power(out, "CPU Power", report.figures.cpu_power);
  append_power(out, "GPU Power", report.figures.gpu_power);
  append_power(out, "ANE Power", report.figures.ane_power);
  append_power(out, "Combined Power (CPU + GPU + ANE)", report.figures.combined_power);
}

void gpu_text(std::string& out, const Report& report) {
  const GpuFigures& gpu = report.figures.gpu;
  out += "\n**** GPU usage ****\n\n";
  append_activity(out, "GPU HW active", "GPU HW", gpu.residency);
  append_named_states(out, "GPU SW requested state:", gpu.requested);
  append_named_states(out, "GPU SW state:", gpu.software);
  append_rest(out, "GPU", gpu.residency);
  append_power(out, "GPU Power", report.figures.gpu_power);
  out += '\n';
}

void ane_text(std::string& out, const Report& report) {
  if (report.figures.engines.empty())
    return;
  out += "\n**** ANE usage ****\n\n";
  for (const EngineFigures& engine : report.figures.engines) {
    const std::string name = std::format("ANE {}", engine.id);
    append_activity(out, name + " SW", name + " SW", engine.residency);
    append_rest(out, name, engine.residency);
    append_power(out, name + " Power", engine.power);
  }
  out += '\n';
}

void thermal_text(std::string& out, const Report& report) {
  if (const auto level = report.figures.thermal_level)
    append(out, "\n\n**** Thermal pressure ****\n\nCurrent pressure level: {}\n", thermal_pressure_name(*level));
}

} // namespace ioreport::powermetrics
