#include "cli/ioreport/display/sample_text.h"

#include "cli/ioreport/display/words.h"

#include <format>

namespace ioreport::display {
namespace {

std::string heading(const Figures& figures, std::int32_t utc_offset_s) {
  std::string text = std::format("{}  {}", time_of_day(figures.unix_ns, utc_offset_s), duration(figures.seconds));
  if (figures.slept_seconds > 0)
    text += std::format(" and {} asleep", duration(figures.slept_seconds));
  if (figures.thermal_level)
    text += std::format("  thermal pressure {}", thermal_pressure_name(*figures.thermal_level));
  return text + '\n';
}

std::string unless_missing(Figure figure, Kind kind) {
  return figure.status() == Status::missing ? "" : quantity(figure, kind);
}

std::string source_of(const Power& power) {
  const std::string remark = caveat(power);
  return remark.empty()  ? std::string(power.source)
         : power.partial ? remark
                         : std::format("{}, {}", power.source, remark);
}

void add_cluster(Table& table, const ClusterFigures& cluster, bool with_cores) {
  table.push_back({std::format("    {}", cluster.name), unless_missing(cluster.power.watts(), Kind::power),
                   quantity(percent(cluster.load), Kind::load), unless_missing(cluster.residency.mhz, Kind::frequency),
                   "", caveat(cluster.power)});
  if (with_cores)
    for (const CoreFigures& core : cluster.cores)
      table.push_back({std::format("      CPU {}", core.cpu), "", quantity(percent(core.residency.active), Kind::load),
                       unless_missing(core.residency.mhz, Kind::requested)});
}

} // namespace

std::string figures_text(const Figures& figures, std::int32_t utc_offset_s, bool with_cores) {
  Table table{{"", "Power", "Load", "Frequency", "Temperature", "Source"}};
  const auto add = [&](std::string_view name, const Power& power, std::string load = "", Figure mhz = {},
                       Figure heat = {}) {
    table.push_back({std::format("  {}", name), quantity(power.watts(), Kind::power), std::move(load),
                     unless_missing(mhz, Kind::frequency), unless_missing(heat, Kind::temperature), source_of(power)});
  };
  const Residency& gpu = figures.gpu.residency;
  add(subject::cpu, figures.cpu_power, quantity(percent(figures.cpu_load), Kind::load), {},
      figures.cpu_temperature.mean);
  for (const ClusterFigures& cluster : figures.clusters)
    add_cluster(table, cluster, with_cores);
  add(subject::gpu, figures.gpu_power, quantity(percent(gpu.active), Kind::load), gpu.mhz,
      figures.gpu_temperature.mean);
  add(subject::ane, figures.ane_power);
  add(subject::combined, figures.combined_power);
  add(subject::dram, figures.dram_power, "", {}, figures.memory_temperature.mean);
  add(subject::system, figures.system_power);
  if (figures.battery_power) {
    add(subject::battery, figures.battery_power);
    table.back().back() = "discharging " + unless_missing(figures.battery_percent, Kind::charge);
  }
  return heading(figures, utc_offset_s) + align(table, "<>>>><") + '\n';
}

std::string raw_text(const Figures& figures, std::int32_t utc_offset_s, std::span<const RawRow> rows) {
  const auto number = [](std::optional<std::int64_t> value) { return value ? std::to_string(*value) : ""; };
  Table table{{"  Group", "Channel", "Item", "Value", "Change", "Unit", ""}};
  for (const RawRow& row : rows) {
    const std::string meaning = row.status != Status::known ? std::string(to_string(row.status))
                                : row.watts                 ? quantity(*row.watts, Kind::power)
                                : row.percent               ? quantity(*row.percent, Kind::active)
                                                            : "";
    table.push_back({"  " + row.channel->group, row.channel->name, row.item, number(row.value), number(row.change),
                     std::string(row.unit), meaning});
  }
  return heading(figures, utc_offset_s) + align(table, "<<<>><>") + '\n';
}

} // namespace ioreport::display
