#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace ioreport::bench {

/// An invented machine, shaped like an M4 Pro, that repeats two minutes of varied work. It gives the same numbers on
/// every run.
class SimulatedMac {
public:
  /// Adds energy counters that all move in every second, until there are `least_channels`.
  explicit SimulatedMac(std::size_t least_channels = 0);

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const Snapshot& now() const { return now_; }

  /// Lets about a second pass.
  void advance();

private:
  struct Cluster {
    double full_watts; ///< of one core
    std::size_t requested;
    std::size_t hardware;
    std::size_t energy;
    std::vector<std::size_t> cores;
  };

  void add_cluster(char type, unsigned rank, unsigned cores, const std::vector<std::uint32_t>& mhz, double full_watts);
  void add_table(const std::string& name, const std::vector<std::uint32_t>& mhz);
  std::size_t add_channel(Channel channel, std::vector<std::string> states);
  std::size_t add_states(std::string group, std::string subgroup, std::string name, std::vector<std::string> states);
  std::size_t add_energy(std::string name, Unit unit = units::millijoules);

  /// From 0 up to 1. The standard's distributions differ between libraries, so none is used.
  double chance();
  double around(double share);
  void spend(std::size_t channel, double active, double speed);
  void count(std::size_t channel, double watts);
  double run_cluster(const Cluster& cluster, double demand);
  void update_sensors(double cpu_watts, double gpu_watts, double other_watts);

  Machine machine_;
  Snapshot now_;
  std::mt19937 random_{1};
  std::vector<Cluster> clusters_;
  std::vector<std::size_t> padding_;
  std::size_t gpu_states_ = 0;
  std::size_t gpu_energy_ = 0;
  std::size_t ane_energy_ = 0;
  std::size_t dram_energy_ = 0;
  unsigned cpus_ = 0;
  std::uint64_t second_ = 0;
  std::uint64_t interval_ticks_ = 0;
  double cpu_celsius_ = 42;
  double gpu_celsius_ = 39;
};

} // namespace ioreport::bench
