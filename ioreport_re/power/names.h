#pragma once

#include <array>
#include <string_view>

// Where each figure is found, on every chip at once. A new chip needs at most a new name here.
namespace ioreport::names {

struct Group {
  std::string_view group;
  std::string_view subgroup;

  friend auto operator<=>(Group, Group) = default;
};

/// Channels of one group. `patterns` are whole names, separated by '|', with the placeholders of Place.
struct Channels {
  Group in;
  std::string_view patterns;
};

inline constexpr Group energy_model{"Energy Model", ""};
inline constexpr Group pmp_energy{"PMP", "Energy Counters"};
inline constexpr Group cluster_states{"CPU Stats", "CPU Complex Performance States"};
inline constexpr Group core_states{"CPU Stats", "CPU Core Performance States"};
inline constexpr Group gpu_states{"GPU Stats", "GPU Performance States"};
inline constexpr Group gpu_boost_states{"GPU Stats", "GPU Boost Controller Performance States"};
inline constexpr Group gpu_software_states{"GPU Stats", "GPU Software Performance States"};
inline constexpr Group power_states{"SoC Stats", "Cluster Power States"};
inline constexpr Group service_states{"SoC Stats", "Service States"};
inline constexpr Group engine_states{"SoC Stats", "Performance States"};
inline constexpr std::array<Group, 3> power_histograms{{{"PMP", "Energy"}, {"PMP0", "Energy"}, {"PMP1", "Energy"}}};

inline constexpr Channels cluster_requested{cluster_states, "{D}{T}CPU{z}|{D}{T}ACC{z}|{D}{T}ACC{k}"};
inline constexpr Channels cluster_hardware{cluster_states, "{D}{T}CPM{z}|{D}{T}ACC{z}_CPM|{D}{T}ACC{k}_CPM"};
inline constexpr Channels cluster_online{power_states, "{D}{L}ACC{a}"};
inline constexpr Channels cluster_in_service{service_states, "{D}{L}ACC_CLUSTER"};

// PCPU0 is a cluster where there are several of its type, and a core where there is one.
inline constexpr Channels only_cluster_energy{
    energy_model, "{D}{T}CPU|{D}{T}ACC_CPU|{D}{T}CPU Energy|{D}{T}CPU_NRG|{D}{t}CPUs Energy"};
inline constexpr Channels numbered_cluster_energy{energy_model, "{D}{T}ACC{k}_CPU|{D}{T}CPU{k}"};

inline constexpr Channels gpu_requested{gpu_boost_states, "BSTGPUPH"};
inline constexpr Channels gpu_software{gpu_software_states, "GPU_SW"};

inline constexpr Channels engine_steps{engine_states, "{D}ANE{a}"};
inline constexpr Channels engine_online{power_states, "{D}ANE{k}"};
inline constexpr Channels engine_energy{energy_model, "ANE{k}"};
inline constexpr Channels engine_energy_on_die{energy_model, "ANE{k}_{d}"};

/// One way to get a block's energy.
struct EnergyRecipe {
  enum class Dies { any, one, each }; ///< `each` sums a channel of every die, on chips with several
  std::string_view source;
  Channels channels;
  Dies dies = Dies::any;
  std::string_view plus{}; ///< a channel that is added if it exists
};

// Best first. The CPU's best is the sum of its clusters, and each block's last is its counter in the CLPC.
inline constexpr std::string_view model_source = "Energy Model";
inline constexpr std::string_view clpc_source = "CLPC";
inline constexpr std::array<EnergyRecipe, 2> cpu_energy{{
    {model_source, {energy_model, "DIE_{d}_CPU Energy"}, EnergyRecipe::Dies::each},
    {model_source, {energy_model, "CPU Energy|CPU_Energy"}},
}};
inline constexpr std::array<EnergyRecipe, 5> gpu_energy{{
    {model_source, {energy_model, "GPU Energy"}},
    {model_source, {energy_model, "GPU0_{d}"}, EnergyRecipe::Dies::each},
    {model_source, {energy_model, "GPU"}},
    {model_source, {energy_model, "GPU0"}, EnergyRecipe::Dies::one},
    {"PMP", {pmp_energy, "GPU"}},
}};
inline constexpr std::array<EnergyRecipe, 3> ane_energy{{
    {"PMP", {pmp_energy, "ANE"}},
    {model_source, {energy_model, "ANE|ANE0"}, EnergyRecipe::Dies::one, "ANE1"},
    {model_source, {energy_model, "ANE_{d}|ANE0_{d}"}, EnergyRecipe::Dies::each},
}};
inline constexpr std::array<EnergyRecipe, 3> dram_energy{{
    {model_source, {energy_model, "DRAM|DRAM0"}, EnergyRecipe::Dies::one},
    {model_source, {energy_model, "DRAM_{d}|DRAM0_{d}"}, EnergyRecipe::Dies::each},
    {"PMP", {pmp_energy, "DRAM"}},
}};

inline constexpr std::string_view power_manager = "IODeviceTree:/arm-io/pmgr";
inline constexpr std::string_view power_manager_child = "IODeviceTree:/arm-io/pmgr-child";
inline constexpr std::array<std::string_view, 2> memory_controllers = {"IODeviceTree:/arm-io/mcc",
                                                                       "IODeviceTree:/arm-io/apcie/mcc"};
inline constexpr std::string_view cpu_node = "IODeviceTree:/cpus/cpu";
inline constexpr std::string_view engine_node = "IODeviceTree:/arm-io/ane";
inline constexpr unsigned most_cpus = 128;
inline constexpr unsigned most_engines = 4;

/// Chips on which powermetrics calls the M cores P, and the P cores S. So does every chip with a pmgr-child.
inline constexpr std::array<std::string_view, 2> chips_with_super_cores = {"t8142", "t6050"};

/// The N of the voltage-statesN that serves a type of cluster.
struct CpuTables {
  char type;
  unsigned number;
  unsigned of_second_cluster;
};
inline constexpr std::array<CpuTables, 3> cpu_tables{{{'E', 1, 1}, {'M', 22, 23}, {'P', 5, 13}}};
inline constexpr std::string_view gpu_table = "voltage-states9";
inline constexpr std::string_view engine_table = "voltage-states8";

} // namespace ioreport::names
