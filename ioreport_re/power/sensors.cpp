#include "ioreport_re/power/sensors.h"

#include <algorithm>
#include <array>

namespace ioreport {
namespace {

/// The sensors whose names start with `prefix` and, if there are any of those, with `also`.
struct Family {
  Sensor::Kind kind;
  std::string_view source;
  std::string_view prefix;
  std::string_view also{};

  [[nodiscard]] bool is_led_by(const Sensor& sensor) const {
    return sensor.kind == kind && sensor.name.starts_with(prefix);
  }
  [[nodiscard]] bool has(const Sensor& sensor) const {
    return is_led_by(sensor) || (sensor.kind == kind && !also.empty() && sensor.name.starts_with(also));
  }
};

// Best first. Keys outnumber cores and change their meaning between chips, so only whole families are read.
using enum Sensor::Kind;
constexpr std::array<Family, 3> cpu_families{{
    {smc, "SMC Tp/Te", "Tp", "Te"},
    {hid, "HID pACC/eACC", "pACC MTR Temp", "eACC MTR Temp"},
    {hid, "HID PMU tdie", "PMU tdie"},
}};
constexpr std::array<Family, 2> gpu_families{{{smc, "SMC Tg", "Tg"}, {hid, "HID GPU", "GPU MTR Temp"}}};
constexpr std::array<Family, 1> memory_families{{{smc, "SMC Tm", "Tm"}}};
constexpr std::array<Family, 1> system_rails{{{smc, "SMC PSTR", "PSTR"}}};
// What comes in from the mains, which is the system's power only where there is no battery to charge or drain.
constexpr std::array<Family, 2> input_rails{{{smc, "SMC PDTR", "PDTR"}, {smc, "SMC PD0R", "PD0R"}}};

std::vector<SensorPanel::Group> find_groups(std::span<const Family> families, std::span<const Sensor> sensors) {
  std::vector<SensorPanel::Group> groups;
  for (const Family& family : families) {
    if (std::ranges::none_of(sensors, [&](const Sensor& sensor) { return family.is_led_by(sensor); }))
      continue;
    SensorPanel::Group& group = groups.emplace_back(family.source);
    for (std::size_t index = 0; index < sensors.size(); ++index)
      if (family.has(sensors[index]))
        group.sensors.push_back(index);
  }
  return groups;
}

SensorPanel::Group best_group(std::span<const Family> families, std::span<const Sensor> sensors) {
  const std::vector<SensorPanel::Group> groups = find_groups(families, sensors);
  return groups.empty() ? SensorPanel::Group() : groups.front();
}

/// 0, which no sensor in working order gives, if it was not read.
double value_of(const Snapshot& snapshot, std::size_t sensor) {
  return sensor < snapshot.sensors.size() ? snapshot.sensors[sensor].value_or(0) : 0;
}

Temperature temperature(const SensorPanel::Group& group, const Snapshot& snapshot) {
  double sum = 0;
  double max = 0;
  double count = 0;
  for (const std::size_t sensor : group.sensors) {
    // A block that is powered down reads 0, or a fixed value of up to 10.
    if (const double celsius = value_of(snapshot, sensor); celsius > 10 && celsius <= 150) {
      sum += celsius;
      max = std::max(max, celsius);
      ++count;
    }
  }
  return count == 0 ? Temperature() : Temperature{sum / count, max, group.source};
}

/// A reading of the moment, taken to hold for the time that the machine was awake.
Power held(double watts, std::string_view source, const Interval& interval) {
  if (interval.ticks == 0)
    return {.status = Status::warmup};
  return Power::over(interval.seconds, watts * 1e3 * interval.seconds, source);
}

Power first_live_rail(std::span<const SensorPanel::Group> rails, const Interval& interval) {
  constexpr double most_watts = 1e4;
  for (const SensorPanel::Group& rail : rails)
    if (const double watts = value_of(interval.after, rail.sensors.front()); watts > 0 && watts < most_watts)
      return held(watts, rail.source, interval);
  return {};
}

Power battery_power(const Battery& battery, const Interval& interval) {
  const auto millivolts = static_cast<double>(battery.millivolts.value_or(0));
  const auto milliamps = static_cast<double>(battery.milliamps.value_or(0));
  return millivolts > 0 && milliamps < 0 ? held(millivolts * -milliamps / 1e6, "battery", interval) : Power();
}

} // namespace

SensorPanel::SensorPanel(std::span<const Sensor> sensors)
    : cpu_(best_group(cpu_families, sensors)), gpu_(best_group(gpu_families, sensors)),
      memory_(best_group(memory_families, sensors)), system_rails_(find_groups(system_rails, sensors)),
      input_rails_(find_groups(input_rails, sensors)) {}

bool SensorPanel::reads(const Sensor& sensor) {
  const auto in = [&](std::span<const Family> families) {
    return std::ranges::any_of(families, [&](const Family& family) { return family.has(sensor); });
  };
  return in(cpu_families) || in(gpu_families) || in(memory_families) || in(system_rails) || in(input_rails);
}

Power SensorPanel::system_power(const Interval& interval) const {
  const Power power = first_live_rail(system_rails_, interval);
  return power.status != Status::missing || interval.after.battery ? power : first_live_rail(input_rails_, interval);
}

void SensorPanel::measure(const Interval& interval, Figures& figures) const {
  figures.cpu_temperature = temperature(cpu_, interval.after);
  figures.gpu_temperature = temperature(gpu_, interval.after);
  figures.memory_temperature = temperature(memory_, interval.after);
  figures.system_power = system_power(interval);
  if (const std::optional<Battery>& battery = interval.after.battery) {
    figures.battery_power = battery_power(*battery, interval);
    if (battery->percent)
      figures.battery_percent = *battery->percent;
  }
}

} // namespace ioreport
