#include "ioreport_re/powermetrics/notes.h"

#include "ioreport_re/powermetrics/traffic.h"

#include <array>
#include <utility>

namespace ioreport::powermetrics {

void Notes::once(const std::string& subject, std::string_view rest) {
  if (subjects_.insert(subject).second)
    say_(subject + std::string(rest));
}

void Notes::left_out(const std::string& what, Status why) {
  constexpr std::array reasons = {"", "this machine gave no counter for it", "its counter has been read only once",
                                  "its counter went backwards", "the system did not refresh its counter"};
  if (why != Status::known)
    once(what, std::format(" is left out: {} ({})", reasons.at(std::to_underlying(why)), to_string(why)));
}

void Notes::review_residency(std::string_view block, const Residency& residency) {
  if (!residency)
    left_out(std::format("the frequency and residency of {}", block), residency.status);
  else if (residency.step_mhz.empty())
    once(std::format("the frequency of {}", block), " is left out: no frequency table fits its states");
}

void Notes::review_power(std::string_view block, const Power& power) {
  if (!power)
    left_out(std::format("{} power, with any total of it,", block), power.status);
  else if (power.estimate)
    once(std::format("{} power is an estimate", block), std::format(" from {}, and runs high", power.source));
  else if (power.is_long_average())
    once(std::format("{} power is at times an average", block),
         " over more than the sample: its counter is refreshed late");
  else if (power.source == names::clpc_source)
    once(std::format("{} power comes from the CLPC", block), ", because the energy model's counters do not give it");
}

void Notes::review_cpu(const Report& report) {
  const Figures& figures = report.figures;
  if (figures.clusters.empty())
    left_out("every CPU cluster", Status::missing);
  for (const ClusterFigures& cluster : figures.clusters) {
    review_residency(cluster.name, cluster.residency);
    if (cluster.online && !*cluster.online)
      left_out(std::format("the time online of {}", cluster.name), cluster.online->status);
    for (const CoreFigures& core : cluster.cores)
      review_residency(std::format("CPU {}", core.cpu), core.residency);
  }
  review_power("CPU", figures.cpu_power);
  if (layout_.gpu_energy.exists())
    review_power("GPU", figures.gpu_power);
  if (layout_.ane_energy.exists())
    review_power("ANE", figures.ane_power);
  if (report.options.power_limits)
    once("the power limits", " are left out: Apple silicon does not report them");
}

void Notes::review_gpu(const Figures& figures) {
  review_residency("the GPU", figures.gpu.residency);
  if (figures.gpu.requested)
    left_out("the GPU's requested state", figures.gpu.requested->status);
  if (figures.gpu.software)
    left_out("the GPU's software state", figures.gpu.software->status);
  if (layout_.gpu_energy.exists())
    review_power("GPU", figures.gpu_power);
}

void Notes::review(Sampler sampler, const Report& report) {
  const Interval& interval = report.interval;
  switch (sampler) {
  case Sampler::cpu_power:
    return review_cpu(report);
  case Sampler::gpu_power:
    return review_gpu(report.figures);
  case Sampler::ane_power:
    for (const EngineFigures& engine : report.figures.engines) {
      const std::string name = report.figures.engines.size() == 1 ? "ANE" : std::format("ANE {}", engine.id);
      review_residency(name, engine.residency);
      review_power(name, engine.power);
    }
    return;
  case Sampler::thermal:
    return left_out("thermal pressure", report.figures.thermal_level ? Status::known : Status::missing);
  case Sampler::network:
    return left_out("network activity", network_traffic(interval).error_or(Status::known));
  case Sampler::disk:
    return left_out("disk activity", disk_traffic(interval).error_or(Status::known));
  case Sampler::interrupts:
    return left_out("the interrupt distribution", interrupt_traffic(interval).error_or(Status::known));
  case Sampler::sfi:
    return left_out("selective forced idle", interval.after.sfi ? Status::known : Status::missing);
  case Sampler::devices:
    return once("device power states", " are left out: this program does not read them");
  case Sampler::tasks:
    return once("tasks", interval.after.tasks
                             ? " and ALL_TASKS cover only the processes that this user may inspect; ended processes, "
                               "deadlines, decayed averages, and the columns for energy impact, GPU time, network "
                               "traffic, QoS, wait times, core types and responsible PIDs are left out"
                             : " are left out: this source holds no processes");
  case Sampler::battery: // a desktop has none, which is no gap
    return;
  }
}

} // namespace ioreport::powermetrics
