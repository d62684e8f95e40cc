#include "ioreport_re/power/inputs.h"

#include "ioreport_re/power/names.h"
#include "ioreport_re/power/sensors.h"

#include <algorithm>
#include <format>

namespace ioreport {

bool model_reads_group(std::string_view group, std::string_view subgroup) {
  using namespace names;
  constexpr std::array groups = {energy_model,   pmp_energy,       cluster_states,       core_states,
                                 gpu_states,     gpu_boost_states, gpu_software_states,  power_states,
                                 service_states, engine_states,    Group{clpc_group, ""}};
  const Group wanted{group, subgroup};
  return std::ranges::contains(groups, wanted) || std::ranges::contains(power_histograms, wanted);
}

bool model_reads_sensor(const Sensor& sensor) { return SensorPanel::reads(sensor); }

std::vector<std::string> model_registry_paths() {
  std::vector<std::string> paths{std::string(names::power_manager), std::string(names::power_manager_child)};
  for (const std::string_view path : names::memory_controllers)
    paths.emplace_back(path);
  for (unsigned number = 0; number < names::most_cpus; ++number)
    paths.push_back(std::format("{}{}", names::cpu_node, number));
  for (unsigned number = 0; number < names::most_engines; ++number)
    paths.push_back(std::format("{}{}", names::engine_node, number));
  return paths;
}

bool model_reads_property(std::string_view name) {
  constexpr std::array<std::string_view, 7> properties = {"ane-id", "cluster-id", "cluster-type", "compatible",
                                                          "die-id", "die-ane-id", "pmgr-ver"};
  return name.starts_with("voltage-states") || std::ranges::contains(properties, name);
}

} // namespace ioreport
