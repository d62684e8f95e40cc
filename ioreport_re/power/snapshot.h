#pragma once

#include "ioreport_re/core/element.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ioreport {

struct Battery {
  std::optional<std::uint32_t> percent{};
  std::optional<std::int64_t> millivolts{};
  std::optional<std::int64_t> milliamps{}; ///< negative while discharging
};

struct Backlight {
  std::uint32_t value = 0;
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::optional<std::uint32_t> off{}; ///< a keyboard's
};

/// Summed over all interfaces.
struct NetworkCounters {
  std::uint64_t packets_in = 0;
  std::uint64_t packets_out = 0;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
};

/// Summed over all disks.
struct DiskCounters {
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
};

/// Those of one CPU. The kernel counts them in 32 bits, so they wrap.
struct InterruptCounters {
  std::uint32_t irq = 0;
  std::uint32_t ipi = 0;
  std::uint32_t timer = 0;
};

/// Selective Forced Idle.
struct SfiSettings {
  std::uint64_t window_us = 0;
  std::vector<std::uint64_t> off_us{}; ///< by class number, 0 to 16
};

/// One process, from proc_pid_rusage. Times are in ticks of mach_absolute_time.
struct Task {
  std::int32_t pid = 0;
  std::string name{};
  std::optional<std::uint64_t> coalition{}; ///< the ID of its resource coalition
  std::uint64_t started_ticks = 0;
  std::uint64_t user_ticks = 0;
  std::uint64_t system_ticks = 0;
  std::uint64_t interrupt_wakeups = 0;
  std::uint64_t idle_wakeups = 0;
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
  std::uint64_t pageins = 0;
  std::uint64_t instructions = 0;
  std::uint64_t cycles = 0;
};

/// The raw state of a Machine at one moment. Counters are running totals. What was not read is empty.
struct Snapshot {
  std::uint64_t ticks = 0;                         ///< mach_absolute_time, which stops in sleep
  std::optional<std::uint64_t> continuous_ticks{}; ///< mach_continuous_time, which does not
  std::int64_t unix_ns = 0;

  /// The elements of all channels, each at its MachineChannel::first_element. Those of a channel that is absent from
  /// this snapshot are all zeros, their format included. A timestamp of 0 is unknown.
  std::vector<Element> elements{};

  std::optional<std::uint64_t> thermal_level{};
  std::vector<std::optional<double>> sensors{}; ///< one for each of Machine::sensors, unfiltered
  std::optional<Battery> battery{};             ///< only if one is installed
  std::optional<Backlight> backlight{};
  std::optional<Backlight> keyboard_backlight{};
  std::optional<NetworkCounters> network{};
  std::optional<DiskCounters> disks{};
  std::vector<InterruptCounters> interrupts{};
  std::optional<SfiSettings> sfi{};
  std::optional<std::vector<Task>> tasks{}; ///< those that the user may inspect
};

} // namespace ioreport
