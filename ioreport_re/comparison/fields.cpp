#include "ioreport_re/comparison/fields.h"

#include <algorithm>
#include <format>

namespace ioreport::comparison {

void FieldTable::add(Window& window, const Field& field, Window::Value value) {
  const auto [entry, is_new] = numbers_.try_emplace(field.name, fields_.size());
  if (is_new)
    fields_.push_back(field);
  window.values.resize(fields_.size());
  window.values[entry->second] = value;
}

void FieldTable::add_residency(Window& window, const std::string& name, Field::Block block, const Residency& residency,
                               std::uint64_t ticks) {
  const double active = residency.active.value().value_or(0);
  const auto add_ticks = [](double sum, std::uint64_t step) { return sum + static_cast<double>(step); };
  const double running = residency.step_ticks.empty() ? active
                                                      : std::ranges::fold_left(residency.step_ticks, 0.0, add_ticks) /
                                                            static_cast<double>(ticks);
  Window::Value frequency{true, residency.mhz, running};
  if (!residency.mhz && residency && (running == 0 || active == 0)) // it never ran
    frequency = {true, 0.0, 0};
  add(window, {name + " frequency", Field::Kind::frequency, block}, frequency);
  add(window, {name + " active residency", Field::Kind::residency, block},
      {true, residency ? Figure(active * 100) : residency.status});
}

Window FieldTable::window_of(const Figures& figures) {
  Window window{.end = static_cast<double>(figures.unix_ns) / 1e9, .seconds = figures.seconds};
  add(window, {"CPU power"}, {true, figures.cpu_power.milliwatts()});
  add(window, {"GPU power"}, {true, figures.gpu_power.milliwatts()});
  add(window, {"ANE power"}, {true, figures.ane_power.milliwatts()});
  add(window, {"Combined power"}, {true, figures.combined_power.milliwatts()});
  add_residency(window, "GPU", Field::Block::other, figures.gpu.residency, figures.ticks);
  for (const ClusterFigures& cluster : figures.clusters) {
    std::string name(cluster.name);
    if (!cluster.cores.empty())
      name = cluster_names_.try_emplace(cluster.cores.front().cpu, name).first->second;
    add_residency(window, name, Field::Block::cluster, cluster.residency, figures.ticks);
    for (const CoreFigures& core : cluster.cores)
      add_residency(window, std::format("CPU {}", core.cpu), Field::Block::core, core.residency, figures.ticks);
  }
  return window;
}

} // namespace ioreport::comparison
