#include "cli/ioreport/display/metrics.h"

#include <array>
#include <cctype>
#include <format>
#include <utility>

namespace ioreport::display {
namespace {

Metric power_of(std::string_view subject, const Power& power, Scope scope = Scope::block) {
  return {.kind = Kind::power, .subject = subject, .value = power.watts(), .scope = scope, .power = &power};
}

void add_cluster(std::vector<Metric>& metrics, const ClusterFigures& cluster) {
  const double active = cluster.residency.active.value().value_or(1);
  metrics.push_back({Kind::load, cluster.name, percent(cluster.load), Scope::cluster});
  metrics.push_back({Kind::active, cluster.name, percent(cluster.residency.active), Scope::cluster});
  metrics.push_back({Kind::frequency, cluster.name, cluster.residency.mhz, Scope::cluster, 0, active});
  metrics.push_back({Kind::requested, cluster.name, cluster.requested_mhz, Scope::cluster, 0, active});
  metrics.push_back(power_of(cluster.name, cluster.power, Scope::cluster));
}

void add_core(std::vector<Metric>& metrics, const CoreFigures& core) {
  const Figure active = core.residency.active;
  metrics.push_back({Kind::load, subject::cpu, percent(active), Scope::core, core.cpu});
  metrics.push_back(
      {Kind::requested, subject::cpu, core.residency.mhz, Scope::core, core.cpu, active.value().value_or(1)});
}

void add_temperature(std::vector<Metric>& metrics, std::string_view subject, const Temperature& temperature) {
  metrics.push_back({Kind::temperature, subject, temperature.mean});
  metrics.push_back({Kind::hottest, subject, temperature.max});
}

} // namespace

const KindStyle& style_of(Kind kind) {
  static constexpr std::array<KindStyle, 8> styles{{
      {"power", "power_w", "W", 2},
      {"load", "load_percent", "%", 1},
      {"active", "active_percent", "%", 1},
      {"frequency", "mhz", "MHz", 0},
      {"requested frequency", "requested_mhz", "MHz", 0},
      {"temperature", "temperature_c", "°C", 1},
      {"hottest sensor", "hottest_c", "°C", 1},
      {"charge", "charge_percent", "%", 0},
  }};
  return styles[std::to_underlying(kind)];
}

std::string Metric::label() const {
  return scope == Scope::core ? std::format("{} {}", subject, core) : std::string(subject);
}

std::string Metric::key() const {
  std::string text;
  for (const unsigned char letter : label())
    text += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : '_';
  return (text += '_') += style_of(kind).key_suffix;
}

Figure percent(Figure share) { return share ? Figure(*share * 100) : share; }

void list_metrics(const Figures& figures, std::vector<Metric>& metrics) {
  const Residency& gpu = figures.gpu.residency;
  metrics = {power_of(subject::cpu, figures.cpu_power),         power_of(subject::gpu, figures.gpu_power),
             power_of(subject::ane, figures.ane_power),         power_of(subject::combined, figures.combined_power),
             power_of(subject::dram, figures.dram_power),       power_of(subject::system, figures.system_power),
             power_of(subject::battery, figures.battery_power), {Kind::load, subject::cpu, percent(figures.cpu_load)}};
  for (const ClusterFigures& cluster : figures.clusters)
    add_cluster(metrics, cluster);
  metrics.push_back({Kind::load, subject::gpu, percent(gpu.active)});
  metrics.push_back({Kind::frequency, subject::gpu, gpu.mhz, Scope::block, 0, gpu.active.value().value_or(1)});
  add_temperature(metrics, subject::cpu, figures.cpu_temperature);
  add_temperature(metrics, subject::gpu, figures.gpu_temperature);
  add_temperature(metrics, subject::memory, figures.memory_temperature);
  metrics.push_back({Kind::charge, subject::battery, figures.battery_percent});
  for (const ClusterFigures& cluster : figures.clusters)
    for (const CoreFigures& core : cluster.cores)
      add_core(metrics, core);
}

std::string caveat(const Power& power) {
  std::string text;
  const auto add = [&](std::string_view part) { (text += text.empty() ? "" : ", ") += part; };
  if (power.partial)
    add(std::format("{} only", power.source));
  if (power.estimate)
    add("estimate");
  if (power.is_long_average())
    add(std::format("{:.1f} s average", power.counted_seconds));
  return text;
}

} // namespace ioreport::display
