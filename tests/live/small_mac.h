#pragma once

#include "tests/stand_ins/iokit.h"

#include <cstdint>
#include <map>
#include <string>

// A machine for the stand-ins whose counters follow the stand-in kernel's clock. It has two efficiency cores that are
// active a quarter of the time at 2000 MHz. Its CPU takes 2 W, its GPU 1 W, and the CLPC says 3 W for the CPU.
namespace stand_in {

inline constexpr std::uint64_t ticks_per_second = 24'000'000;
inline constexpr std::uint64_t memory_controller_id = 0x20;

struct SmcKey {
  std::string type;
  std::string bytes;
};
SmcKey smc_float(float value);

struct SmallMac {
  std::string macos = "26.4";
  std::string clpc_bundle = "com.apple.driver.AppleT6041CLPC";
  std::uint64_t clpc_cpu_id = 0x10'263C'F1F0;
  bool frozen = false; ///< the Energy Model's CPU counter, as on macOS 27
  bool refuses_memory_controller = false;
  bool has_battery = true;
  std::map<std::string, SmcKey> smc{{"PSTR", smc_float(9.5F)}, {"Tp01", smc_float(50)}, {"Tp05", smc_float(60)}};

  /// Replaces all that the stand-ins hold, except the clock.
  void install() const;
};

/// Leaves only the clock.
void install_nothing();

} // namespace stand_in
