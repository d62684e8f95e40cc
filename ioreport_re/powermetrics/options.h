#pragma once

#include "ioreport_re/power/source.h"
#include "support/error.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ioreport::powermetrics {

/// A failure for which Apple's program has an exit status of its own.
class Refusal : public uncache::Error {
public:
  static constexpr int bad_usage = 64;
  static constexpr int system_failure = 71;

  Refusal(int exit_status, std::string_view message, bool show_usage = false)
      : Error("{}", message), status(exit_status), with_usage(show_usage) {}

  int status;
  bool with_usage;
};

/// In the order in which they print.
enum class Sampler : std::uint8_t {
  tasks,
  battery,
  network,
  disk,
  devices,
  interrupts,
  cpu_power,
  thermal,
  sfi,
  gpu_power,
  ane_power,
};

struct TaskOptions {
  enum class Order : std::uint8_t { composite, cputime, wakeups, pid };
  Order order = Order::composite;
  std::int64_t wakeup_cost_us = 200;
  bool coalitions = false;
  bool sample_time = false;
  bool io = false;
  bool ipc = false;
};

struct Options {
  std::vector<Sampler> samplers{};
  std::int64_t interval_ms = 5000; ///< 0 waits for a signal
  std::int64_t count = -1;         ///< -1 never stops
  bool plist = false;
  bool initial_usage = false;
  bool usage_summary = false;
  bool power_limits = false;
  bool help = false;
  TaskOptions tasks{};
  std::optional<std::string> output_file{};
  std::optional<std::string> replay{};

  /// What a live source must read for these samplers.
  [[nodiscard]] Extras extras() const;
};

/// Apple's command line, without the program's name. Throws Refusal. It uses getopt, so only one thread may call it.
[[nodiscard]] Options parse_options(std::span<const std::string> arguments);

[[nodiscard]] std::string_view usage();

} // namespace ioreport::powermetrics
