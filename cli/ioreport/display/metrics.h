#pragma once

#include "ioreport_re/power/figures.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Figures as one flat list, so that CSV, JSON and reports all have the same numbers under the same names.
namespace ioreport::display {

enum class Kind : std::uint8_t { power, load, active, frequency, requested, temperature, hottest, charge };

/// What a kind is called, and how its numbers are written.
struct KindStyle {
  std::string_view noun;
  std::string_view key_suffix;
  std::string_view unit;
  int decimals;
};
[[nodiscard]] const KindStyle& style_of(Kind kind);

enum class Scope : std::uint8_t { block, cluster, core };

namespace subject {
inline constexpr std::string_view cpu = "CPU", gpu = "GPU", ane = "ANE", combined = "Combined", dram = "DRAM",
                                  system = "System", battery = "Battery", memory = "Memory";
}

struct Metric {
  Kind kind = Kind::power;
  std::string_view subject{};
  Figure value{}; ///< in the unit of its kind
  Scope scope = Scope::block;
  unsigned core = 0;
  double weight = 1;            ///< the share of the interval that the value describes
  const Power* power = nullptr; ///< the details of Kind::power

  /// "CPU", "E-Cluster" or "CPU 3".
  [[nodiscard]] std::string label() const;
  /// "cpu_power_w", "e_cluster_mhz" or "cpu_3_load_percent".
  [[nodiscard]] std::string key() const;
};

/// Replaces `metrics`, which then point into `figures`. One machine always gives the same list.
void list_metrics(const Figures& figures, std::vector<Metric>& metrics);

[[nodiscard]] Figure percent(Figure share);

/// What a reader must know about a power, such as "estimate" or "600 s average". Empty if there is nothing.
[[nodiscard]] std::string caveat(const Power& power);

} // namespace ioreport::display
