#include "bench/ioreport/simulated_mac.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <span>

namespace ioreport::bench {
namespace {

constexpr std::uint64_t ticks_per_second = 24'000'000;

/// How much each block is asked to do, from 0 to 1. Between two moments it changes evenly.
struct Demand {
  double second;
  double efficiency;
  double performance;
  double gpu;
  double ane;
};
constexpr std::array<Demand, 16> workload{{
    {0, 0.15, 0.02, 0.03, 0},
    {9, 0.25, 0.05, 0.04, 0},
    {14, 0.95, 0.90, 0.03, 0}, // a build
    {30, 0.95, 0.98, 0.03, 0},
    {38, 0.50, 0.45, 0.05, 0},
    {45, 0.20, 0.08, 0.05, 0},
    {50, 0.20, 0.05, 0.08, 0},
    {56, 0.45, 0.25, 0.85, 0}, // rendering
    {70, 0.40, 0.30, 0.97, 0},
    {77, 0.20, 0.06, 0.10, 0},
    {82, 0.30, 0.15, 0.12, 0.9}, // inference
    {94, 0.35, 0.22, 0.15, 1},
    {98, 0.25, 0.12, 0.10, 0.2},
    {106, 0.80, 0.80, 0.80, 0.8}, // all at once
    {114, 0.85, 0.90, 0.90, 0.9},
    {120, 0.60, 0.62, 0.70, 0.7},
}};

Demand demand_at(std::uint64_t second) {
  const auto time = static_cast<double>(second % 120);
  const auto* to = std::ranges::upper_bound(workload, time, {}, &Demand::second);
  const Demand& from = to[-1];
  const auto mix = [&](double Demand::* part) {
    return std::lerp(from.*part, to->*part, (time - from.second) / (to->second - from.second));
  };
  return {time, mix(&Demand::efficiency), mix(&Demand::performance), mix(&Demand::gpu), mix(&Demand::ane)};
}

std::vector<std::byte> bytes_of(const std::vector<std::uint32_t>& words) {
  return std::ranges::to<std::vector>(std::as_bytes(std::span(words)));
}

std::vector<std::uint32_t> steps(std::uint32_t lowest, std::uint32_t highest, std::uint32_t count) {
  std::vector<std::uint32_t> mhz(count);
  for (std::uint32_t step = 0; step < count; ++step)
    mhz[step] = lowest + (highest - lowest) * step / (count - 1);
  return mhz;
}

std::uint64_t id_spelling(std::string_view name) {
  std::uint64_t id = 0;
  for (const unsigned char letter : name)
    id = id << 8 | letter;
  return id;
}

} // namespace

SimulatedMac::SimulatedMac(std::size_t least_channels)
    : now_{.ticks = 3600 * ticks_per_second, .unix_ns = 1'799'141'400'000'000'000} {
  add_cluster('E', 0, 4, steps(1020, 2592, 7), 0.35);
  add_cluster('P', 0, 5, steps(1260, 4512, 19), 3.3);
  add_cluster('P', 1, 5, steps(1260, 4512, 19), 3.3);
  machine_.sysctls = {{"machdep.cpu.brand_string", "Simulated M4 Pro"},
                      {"hw.model", "not a real Mac"},
                      {"hw.ncpu", std::int64_t{cpus_}},
                      {"kern.bootargs", ""},
                      {"kern.boottime", std::int64_t{1'799'137'800}},
                      {"kern.osversion", ""}};

  std::vector<std::uint32_t> gpu_mhz = steps(338, 1578, 15);
  std::vector<std::string> gpu_states{"OFF"};
  for (std::size_t step = 1; step <= gpu_mhz.size(); ++step)
    gpu_states.push_back(std::format("P{}", step));
  gpu_mhz.insert(gpu_mhz.begin(), 0);
  add_table("voltage-states9", gpu_mhz);
  gpu_states_ = add_states("GPU Stats", "GPU Performance States", "GPUPH", gpu_states);
  gpu_energy_ = add_energy("GPU Energy", units::nanojoules);
  ane_energy_ = add_energy("ANE");
  dram_energy_ = add_energy("DRAM");
  while (machine_.channels.size() < least_channels)
    padding_.push_back(add_energy(std::format("DTL{}", padding_.size())));

  for (const auto& [family, sensors] : {std::pair("Tp", 12), {"Tg", 4}, {"Tm", 2}})
    for (int number = 0; number < sensors; ++number)
      machine_.sensors.push_back({.name = std::format("{}{:02}", family, number)});
  machine_.sensors.push_back({.name = "PSTR"});
  advance();
}

void SimulatedMac::add_cluster(char type, unsigned rank, unsigned cores, const std::vector<std::uint32_t>& mhz,
                               double full_watts) {
  add_table(type == 'E' ? "voltage-states1-sram" : "voltage-states5-sram", mhz);
  std::vector<std::string> states{"IDLE"};
  for (std::size_t step = 0; step < mhz.size(); ++step)
    states.push_back(std::format("V{}P{}", step, mhz.size() - 1 - step));
  const std::string suffix = rank == 0 ? "" : std::to_string(rank);
  const std::string complex = "CPU Complex Performance States";
  Cluster cluster{.full_watts = full_watts,
                  .requested = add_states("CPU Stats", complex, std::format("{}CPU{}", type, suffix), states),
                  .hardware = add_states("CPU Stats", complex, std::format("{}CPM{}", type, suffix), states),
                  .energy = add_energy(type == 'E' ? "EACC_CPU" : std::format("PACC{}_CPU", rank))};
  for (unsigned core = 0; core < cores; ++core) {
    cluster.cores.push_back(
        add_states("CPU Stats", "CPU Core Performance States", std::format("{}CPU{}{}0", type, rank, core), states));
    machine_.registry[std::format("IODeviceTree:/cpus/cpu{}", cpus_++)] = {
        {"cluster-type", {static_cast<std::byte>(type), std::byte{0}}},
        {"cluster-id", bytes_of({static_cast<std::uint32_t>(clusters_.size())})}};
  }
  clusters_.push_back(std::move(cluster));
}

void SimulatedMac::add_table(const std::string& name, const std::vector<std::uint32_t>& mhz) {
  std::vector<std::uint32_t> words;
  for (const std::uint32_t step : mhz)
    words.insert(words.end(), {step * 1000, 700});
  machine_.registry["IODeviceTree:/arm-io/pmgr"][name] = bytes_of(words);
}

std::size_t SimulatedMac::add_channel(Channel channel, std::vector<std::string> states) {
  channel.key = {.driver_id = 1, .channel_id = machine_.channels.size() + 1};
  for (std::size_t index = 0; index < channel.type.element_count; ++index) {
    Element& element = now_.elements.emplace_back(channel.key, channel.type);
    element.type.element_index = static_cast<std::int16_t>(index);
    element.values[slot::state_id] = states.empty() ? 0 : id_spelling(states[index]);
  }
  machine_.add_channel(std::move(channel), std::move(states));
  return machine_.channels.size() - 1;
}

std::size_t SimulatedMac::add_states(std::string group, std::string subgroup, std::string name,
                                     std::vector<std::string> states) {
  const ChannelType type{.format = Format::state, .element_count = static_cast<std::uint16_t>(states.size())};
  return add_channel({.type = type,
                      .legend_name = std::move(name),
                      .group = std::move(group),
                      .subgroup = std::move(subgroup),
                      .unit = units::ticks_24mhz},
                     std::move(states));
}

std::size_t SimulatedMac::add_energy(std::string name, Unit unit) {
  return add_channel({.type = {.format = Format::simple, .element_count = 1},
                      .legend_name = std::move(name),
                      .group = "Energy Model",
                      .unit = unit},
                     {});
}

double SimulatedMac::chance() { return static_cast<double>(random_()) / 0x1p32; }

double SimulatedMac::around(double share) {
  return std::clamp(share + (chance() - 0.5) * 1.2 * std::min(share, 1.05 - share), 0.0, 1.0);
}

// The active time goes to the steps around `speed`, up to nine of them.
void SimulatedMac::spend(std::size_t channel, double active, double speed) {
  const MachineChannel& listed = machine_.channels[channel];
  const std::span states = std::span(now_.elements).subspan(listed.first_element, listed.element_count());
  const auto enter = [&](Element& state, std::uint64_t ticks) {
    state.values[slot::residency] += ticks;
    state.values[slot::transitions] += 1 + ticks / 50'000;
  };
  auto left = static_cast<std::uint64_t>(active * static_cast<double>(interval_ticks_));
  enter(states.front(), interval_ticks_ - left);
  const std::size_t highest = 1 + std::lround(speed * static_cast<double>(states.size() - 2));
  for (std::size_t step = highest; step > 1 && step + 8 > highest; --step) {
    const auto ticks = static_cast<std::uint64_t>(static_cast<double>(left) * (0.3 + 0.4 * chance()));
    enter(states[step], ticks);
    left -= ticks;
  }
  enter(states[1], left);
}

void SimulatedMac::count(std::size_t channel, double watts) {
  const MachineChannel& listed = machine_.channels[channel];
  const double joules = watts * machine_.timebase.seconds(interval_ticks_);
  now_.elements[listed.first_element].values[slot::value] +=
      std::llround(*convert(joules, units::joules, *listed.channel.unit));
}

double SimulatedMac::run_cluster(const Cluster& cluster, double demand) {
  const double speed = around(std::sqrt(demand));
  double busiest = 0;
  double watts = 0;
  for (const std::size_t core : cluster.cores) {
    const double active = around(demand);
    spend(core, active, speed);
    busiest = std::max(busiest, active);
    watts += cluster.full_watts * active * (0.25 + 0.75 * speed * speed);
  }
  spend(cluster.requested, busiest, speed);
  spend(cluster.hardware, busiest, speed);
  count(cluster.energy, watts);
  return watts;
}

void SimulatedMac::update_sensors(double cpu_watts, double gpu_watts, double other_watts) {
  cpu_celsius_ = std::lerp(cpu_celsius_, 40 + 1.5 * cpu_watts + 0.5 * gpu_watts, 0.15);
  gpu_celsius_ = std::lerp(gpu_celsius_, 38 + 0.4 * cpu_watts + 2.0 * gpu_watts, 0.12);
  const double system_watts = 5.5 + 1.12 * (cpu_watts + gpu_watts + other_watts) + chance();
  now_.sensors.clear();
  for (const Sensor& sensor : machine_.sensors) {
    const char family = sensor.name[1];
    const double celsius = family == 'p' ? cpu_celsius_ : family == 'g' ? gpu_celsius_ : 20 + cpu_celsius_ / 2.5;
    now_.sensors.emplace_back(sensor.name == "PSTR" ? system_watts : celsius + 6 * (chance() - 0.5));
  }
  now_.thermal_level = cpu_celsius_ > 85 ? 1 : 0;
  now_.battery = {.percent = 84 - static_cast<std::uint32_t>(second_ / 50 % 60),
                  .millivolts = 12'400,
                  .milliamps = -std::llround(1.04 * system_watts / 12.4e-3)};
}

void SimulatedMac::advance() {
  const Demand demand = demand_at(second_++);
  interval_ticks_ = ticks_per_second + random_() % 24'000 - 12'000;
  now_.ticks += interval_ticks_;
  now_.continuous_ticks = now_.ticks;
  now_.unix_ns += std::llround(machine_.timebase.nanoseconds(interval_ticks_));

  // The second performance cluster takes the work that the first has no room for.
  const double cpu_watts = run_cluster(clusters_[0], demand.efficiency) +
                           run_cluster(clusters_[1], std::pow(demand.performance, 0.7)) +
                           run_cluster(clusters_[2], std::pow(demand.performance, 1.8));
  const double gpu = around(demand.gpu);
  const double gpu_watts = 19 * gpu * (0.3 + 0.7 * gpu);
  const double ane_watts = 5.5 * around(demand.ane);
  const double dram_watts = 0.3 + 0.04 * cpu_watts + 0.12 * gpu_watts + 0.2 * ane_watts;
  spend(gpu_states_, gpu, gpu);
  count(gpu_energy_, gpu_watts);
  count(ane_energy_, ane_watts);
  count(dram_energy_, dram_watts);
  for (const std::size_t channel : padding_)
    count(channel, 0.001 + cpu_watts * chance() / 100);
  update_sensors(cpu_watts, gpu_watts, ane_watts + dram_watts);

  // Drivers stamp each element as they update it, a few ticks after the one before.
  for (std::uint64_t time = now_.ticks - 4 * now_.elements.size(); Element& element : now_.elements)
    element.timestamp = time += random_() % 4;
}

} // namespace ioreport::bench
