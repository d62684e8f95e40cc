#pragma once

#include "ioreport_re/power/machine.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

// What a live source reads so that the Model can do its work. Any of it may be absent.
namespace ioreport {

/// Whether the model reads channels of this group and subgroup.
[[nodiscard]] bool model_reads_group(std::string_view group, std::string_view subgroup);

/// The CLPC driver's energy counters are in no catalogue, so the source that subscribes to them also names them:
/// this group, no subgroup, and "CPU", "GPU", "ANE", "DRAM", "DCS" or "Package".
inline constexpr std::string_view clpc_group = "CLPC Energy";

[[nodiscard]] bool model_reads_sensor(const Sensor& sensor);

/// kern.boottime is kept as Unix seconds.
inline constexpr std::array model_sysctls = {
    "hw.model",      "hw.ncpu",        "hw.perflevel0.name",    "kern.bootargs",
    "kern.boottime", "kern.osversion", "kern.osproductversion", "machdep.cpu.brand_string"};

/// The paths of the registry nodes to copy. Many of them do not exist on any one machine.
[[nodiscard]] std::vector<std::string> model_registry_paths();

/// Which properties of those nodes to copy.
[[nodiscard]] bool model_reads_property(std::string_view name);

} // namespace ioreport
