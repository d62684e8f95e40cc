#include "ioreport_re/power/layout.h"

#include "ioreport_re/power/frequency_tables.h"
#include "ioreport_re/power/inputs.h"
#include "ioreport_re/power/topology.h"

#include <algorithm>
#include <format>

namespace ioreport {
namespace {

bool has_states(const MachineChannel* channel, std::size_t least) {
  return channel != nullptr && channel->states.size() >= least && channel->states.size() <= channel->element_count();
}

/// States run [DOWN,] IDLE, and then one for each entry of the cluster's table.
std::optional<StateCounter> cpu_counter(const MachineChannel* channel, const Machine& machine, char cluster_type) {
  if (!has_states(channel, 2))
    return std::nullopt;
  const bool has_down = channel->states.front().starts_with("DOWN");
  const auto idle = channel->states.begin() + (has_down ? 1 : 0);
  if (!idle->starts_with("IDLE"))
    return std::nullopt;
  StateCounter counter{.first_element = channel->first_element, .has_down = has_down};
  counter.step_names.assign(idle + 1, channel->states.end());
  counter.step_mhz = cpu_frequency_table(machine, cluster_type, counter.step_names.size());
  return counter;
}

/// State N is entry N of the table, and the first is "off". There are often more states, which stay unused.
std::optional<StateCounter> gpu_counter(const MachineChannel* channel, std::span<const double> table) {
  if (!has_states(channel, 2))
    return std::nullopt;
  const bool has_table = table.size() >= 2;
  const std::size_t count = has_table ? std::min(table.size(), channel->states.size()) : channel->states.size();
  StateCounter counter{.first_element = channel->first_element};
  counter.step_names.assign(channel->states.begin() + 1, channel->states.begin() + count);
  if (has_table)
    counter.step_mhz.assign(table.begin() + 1, table.begin() + count);
  return counter;
}

/// Two states: off, and on.
std::optional<StateCounter> online_counter(const MachineChannel* channel, bool silence_is_off) {
  if (!has_states(channel, 2))
    return std::nullopt;
  return StateCounter{
      .first_element = channel->first_element, .silence_is_off = silence_is_off, .step_names = {channel->states[1]}};
}

std::optional<StateCounter> engine_counter(const MachineChannel* channel, const std::vector<double>& table) {
  if (!has_states(channel, table.size()))
    return std::nullopt;
  return StateCounter{.first_element = channel->first_element,
                      .has_idle = false,
                      .silence_is_off = false,
                      .step_names = {channel->states.begin(), channel->states.begin() + std::ssize(table)},
                      .step_mhz = table};
}

const MachineChannel* cluster_energy(const ChannelIndex& index, const Place& place) {
  return index.find(place.alone ? names::only_cluster_energy : names::numbered_cluster_energy, place);
}

Layout::Cluster find_cluster(const Machine& machine, const ChannelIndex& index, const Topology::Cluster& found) {
  const Place& place = found.place;
  const MachineChannel* online = index.find(names::cluster_online, place);
  if (online == nullptr && place.alone)
    online = index.find(names::cluster_in_service, place);
  Layout::Cluster cluster{.name = found.name,
                          .requested = cpu_counter(index.find(names::cluster_requested, place), machine, place.type),
                          .hardware = cpu_counter(index.find(names::cluster_hardware, place), machine, place.type),
                          .online = online_counter(online, true)};
  cluster.energy.add_source(names::model_source, std::array{cluster_energy(index, place)});
  for (const Topology::Core& core : found.cores)
    cluster.cores.push_back({core.tier, cpu_counter(core.states, machine, place.type)});
  return cluster;
}

bool has_counted(const Snapshot& snapshot, std::size_t from, std::size_t to) {
  for (std::size_t element = from; element < to; ++element)
    if (known(Interval::counter(snapshot, element, Format::state)).value_or(0) != 0)
      return true;
  return false;
}

void choose_cluster_counters(Layout& layout, const Snapshot& first) {
  for (const Layout::Cluster& cluster : layout.clusters) {
    if (const std::optional<StateCounter>& states = cluster.hardware) {
      const std::size_t end = states->first_step() + states->step_names.size();
      layout.hardware_counts |= has_counted(first, states->first_element, end);
      layout.hardware_counts_idle |= has_counted(first, states->idle_element(), states->first_step());
    }
  }
}

void find_gpu(Layout& layout, const Machine& machine, const ChannelIndex& index) {
  const std::vector<double> table = frequency_table(machine, names::gpu_table);
  if (const auto channels = index.in(names::gpu_states); !channels.empty())
    layout.gpu_states = gpu_counter(channels.back().channel, table);
  layout.gpu_requested = gpu_counter(index.find(names::gpu_requested), table);
  layout.gpu_software = gpu_counter(index.find(names::gpu_software), table);
}

void add_recipes(EnergyMeter& meter, std::span<const names::EnergyRecipe> recipes, const ChannelIndex& index,
                 std::span<const std::uint32_t> dies) {
  using enum names::EnergyRecipe::Dies;
  for (const names::EnergyRecipe& recipe : recipes) {
    std::vector<const MachineChannel*> channels;
    if (recipe.dies == each) {
      for (const std::uint32_t die : dies)
        channels.push_back(index.find(recipe.channels, {.die = die}));
    } else if (recipe.dies == any || dies.empty()) {
      channels.push_back(index.find(recipe.channels));
    }
    if (!channels.empty() && !recipe.plus.empty())
      if (const MachineChannel* plus = index.find({recipe.channels.in, recipe.plus}))
        channels.push_back(plus);
    meter.add_source(recipe.source, channels);
  }
}

void find_energy(Layout& layout, const ChannelIndex& index, const Topology& topology) {
  std::vector<const MachineChannel*> clusters;
  clusters.reserve(topology.clusters.size());
  for (const Topology::Cluster& cluster : topology.clusters)
    clusters.push_back(cluster_energy(index, cluster.place));
  layout.cpu_energy.add_source(names::model_source, clusters);

  // The counter of an idle block does not move, so the CPU's tells whether the CLPC is counting.
  const auto in_clpc = [&](std::string_view block) { return index.find({{clpc_group, ""}, block}); };
  const auto add = [&](EnergyMeter& meter, std::span<const names::EnergyRecipe> recipes, std::string_view block) {
    add_recipes(meter, recipes, index, topology.dies);
    meter.add_source(names::clpc_source, std::array{in_clpc(block)}, in_clpc("CPU"));
  };
  add(layout.cpu_energy, names::cpu_energy, "CPU");
  add(layout.gpu_energy, names::gpu_energy, "GPU");
  add(layout.ane_energy, names::ane_energy, "ANE");
  add(layout.dram_energy, names::dram_energy, "DRAM");
  layout.cpu_energy.set_histograms(find_power_histograms(index));
}

std::vector<Layout::Engine> engines_in_device_tree(const Machine& machine) {
  std::vector<Layout::Engine> engines;
  for (unsigned number = 0; number < names::most_engines; ++number) {
    const std::string path = std::format("{}{}", names::engine_node, number);
    const auto property = [&](std::string_view name) { return machine.property_number(path, name).value_or(0); };
    if (machine.registry.contains(path))
      engines.push_back({.id = property("ane-id"), .die = property("die-id"), .id_on_die = property("die-ane-id")});
  }
  return engines;
}

void find_engines(Layout& layout, const Machine& machine, const ChannelIndex& index) {
  const std::vector<double> table = frequency_table(machine, names::engine_table);
  if (table.empty() || index.in(names::engine_states).empty() || index.in(names::power_states).empty())
    return;
  layout.engines = engines_in_device_tree(machine);
  const bool several_dies = std::ranges::any_of(layout.engines, &Layout::Engine::die);
  const bool alone = std::ranges::none_of(layout.engines, &Layout::Engine::id_on_die);
  for (std::uint32_t number = 0; Layout::Engine& engine : layout.engines) {
    const Place place{
        .die = several_dies ? std::optional(engine.die) : std::nullopt, .rank = engine.id_on_die, .alone = alone};
    engine.steps = engine_counter(index.find(names::engine_steps, place), table);
    engine.online = online_counter(index.find(names::engine_online, place), false);
    const MachineChannel* energy = several_dies ? index.find(names::engine_energy_on_die, place)
                                                : index.find(names::engine_energy, {.rank = number++});
    engine.energy.add_source(names::model_source, std::array{energy});
    if (layout.engines.size() == 1)
      engine.energy.add_sources_of(layout.ane_energy);
  }
}

std::vector<std::string> describe_gaps(const Layout& layout) {
  std::vector<std::string> notes;
  for (const auto& [block, meter] :
       {std::pair{"CPU", &layout.cpu_energy}, {"GPU", &layout.gpu_energy}, {"ANE", &layout.ane_energy}})
    if (!meter->exists())
      notes.push_back(std::format("no {} energy counter", block));
  if (layout.clusters.empty())
    notes.emplace_back("no CPU clusters");
  for (const Layout::Cluster& cluster : layout.clusters) {
    const std::optional<StateCounter>& states = cluster.requested ? cluster.requested : cluster.cores.front().states;
    if (!states)
      notes.push_back(std::format("no residency counters for {}", cluster.name));
    else if (states->step_mhz.empty())
      notes.push_back(
          std::format("no frequency table fits the {} steps of {}", states->step_names.size(), cluster.name));
  }
  if (!layout.gpu_states)
    notes.emplace_back("no GPU residency counter");
  else if (layout.gpu_states->step_mhz.empty())
    notes.emplace_back("no GPU frequency table");
  if (!layout.sensors.has_temperatures())
    notes.emplace_back("no temperature sensors");
  return notes;
}

} // namespace

Layout::Layout(const Machine& machine, const Snapshot& first) : timebase(machine.timebase), sensors(machine.sensors) {
  const ChannelIndex index(machine);
  const Topology topology = find_topology(machine, index);
  for (const Topology::Cluster& cluster : topology.clusters)
    clusters.push_back(find_cluster(machine, index, cluster));
  choose_cluster_counters(*this, first);
  find_gpu(*this, machine, index);
  find_energy(*this, index, topology);
  find_engines(*this, machine, index);
  notes = describe_gaps(*this);
}

} // namespace ioreport
