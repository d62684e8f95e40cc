#pragma once

#include "ioreport_re/power/energy.h"
#include "ioreport_re/power/residency.h"
#include "ioreport_re/power/sensors.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ioreport {

/// Where in a machine's snapshots each figure is counted. A counter that does not exist is empty.
struct Layout {
  struct Core {
    Tier tier = Tier::efficiency;
    std::optional<StateCounter> states{};
  };
  struct Cluster {
    std::string name;
    std::optional<StateCounter> requested{};
    std::optional<StateCounter> hardware{};
    std::optional<StateCounter> online{};
    EnergyMeter energy{};
    std::vector<Core> cores{};
  };
  struct Engine {
    std::uint32_t id = 0;
    std::uint32_t die = 0;
    std::uint32_t id_on_die = 0;
    std::optional<StateCounter> steps{};
    std::optional<StateCounter> online{};
    EnergyMeter energy{};
  };

  Layout(const Machine& machine, const Snapshot& first);

  Timebase timebase;
  SensorPanel sensors;

  std::vector<Cluster> clusters;
  bool hardware_counts = false;      ///< the clusters' hardware channels are in use
  bool hardware_counts_idle = false; ///< and they count idle time too, as those of a base M3 or M4 do not

  std::optional<StateCounter> gpu_states;
  std::optional<StateCounter> gpu_requested;
  std::optional<StateCounter> gpu_software;
  std::vector<Engine> engines; ///< only on chips that count their states

  EnergyMeter cpu_energy;
  EnergyMeter gpu_energy;
  EnergyMeter ane_energy;
  EnergyMeter dram_energy;

  std::vector<std::string> notes;
};

} // namespace ioreport
