#pragma once

#include "ioreport_re/power/channel_index.h"
#include "ioreport_re/power/figures.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ioreport {

/// The CPU's dies, clusters and cores, in the order and under the names that powermetrics gives them.
struct Topology {
  struct Core {
    char type = 'E';
    Tier tier = Tier::efficiency;
    const MachineChannel* states = nullptr;
  };
  struct Cluster {
    std::string name{};
    Place place{};
    std::vector<Core> cores{};
  };

  std::vector<std::uint32_t> dies; ///< empty on a chip with one
  std::vector<Cluster> clusters;
};

/// From the device tree, or without one from the names of the cores' channels.
[[nodiscard]] Topology find_topology(const Machine& machine, const ChannelIndex& index);

} // namespace ioreport
