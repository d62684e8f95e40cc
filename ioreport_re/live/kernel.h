#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <cstdint>
#include <optional>
#include <vector>

// What the kernel tells any user through libSystem. A failed call throws Error.
namespace ioreport::live {

/// Nothing if there is no such sysctl. A structure, such as kern.boottime, gives its first 64 bits.
[[nodiscard]] std::optional<Machine::Sysctl> read_sysctl(const char* name);

[[nodiscard]] Timebase read_timebase();
void read_clocks(Snapshot& snapshot);

[[nodiscard]] NetworkCounters read_network();
[[nodiscard]] std::vector<InterruptCounters> read_interrupts();
[[nodiscard]] SfiSettings read_sfi();

class ThermalPressure {
public:
  ThermalPressure();
  ThermalPressure(const ThermalPressure&) = delete;
  ThermalPressure& operator=(const ThermalPressure&) = delete;
  ~ThermalPressure() { cancel_(token_); }

  [[nodiscard]] std::uint64_t level() const;

private:
  std::uint32_t (*cancel_)(int);
  int token_ = 0;
};

} // namespace ioreport::live
