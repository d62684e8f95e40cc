#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The parts of libSystem that the live source calls. Replies are laid out by the byte offsets of xnu's headers, and not
// with the product's own structures.
namespace stand_in {

struct Kernel {
  struct Sysctl {
    std::uint32_t type; ///< CTLTYPE_INT is 2, CTLTYPE_STRING 3 and CTLTYPE_STRUCT 5
    std::string bytes;
  };
  struct Interface {
    std::uint64_t ipackets, opackets, ibytes, obytes;
  };
  struct Process {
    int pid;
    std::string name;
    bool ours; ///< whether the user may inspect it
  };

  std::function<std::uint64_t()> ticks = [] { return 1; };
  std::uint64_t ticks_asleep = 0;
  std::map<std::string, Sysctl> sysctls{};
  std::optional<std::uint64_t> thermal_level{};
  std::optional<std::vector<Interface>> interfaces{};
  std::vector<std::array<std::uint32_t, 9>> cpu_stats{};
  std::optional<std::uint64_t> sfi_window{}; ///< each class's off-time is its number
  std::vector<Process> processes{};          ///< the Nth 64-bit field of its usage is 1000 * pid + N

  int held = 0; ///< notification tokens and blocks of memory that have not been given back
};

Kernel& kernel();

} // namespace stand_in
