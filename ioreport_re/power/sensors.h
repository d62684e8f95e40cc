#pragma once

#include "ioreport_re/power/interval.h"

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace ioreport {

/// The figures that come from sensors and the battery, not from IOReport.
class SensorPanel {
public:
  explicit SensorPanel(std::span<const Sensor> sensors);

  [[nodiscard]] static bool reads(const Sensor& sensor);
  [[nodiscard]] bool has_temperatures() const { return !cpu_.sensors.empty() || !gpu_.sensors.empty(); }

  /// Sets the temperatures, system power and the battery's figures.
  void measure(const Interval& interval, Figures& figures) const;

  struct Group {
    std::string_view source{};
    std::vector<std::size_t> sensors{};
  };

private:
  [[nodiscard]] Power system_power(const Interval& interval) const;

  Group cpu_;
  Group gpu_;
  Group memory_;
  std::vector<Group> system_rails_;
  std::vector<Group> input_rails_;
};

} // namespace ioreport
