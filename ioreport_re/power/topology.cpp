#include "ioreport_re/power/topology.h"

#include "ioreport_re/power/frequency_tables.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>
#include <set>
#include <tuple>

namespace ioreport {
namespace {

constexpr std::string_view core_types = "EMP"; // slowest first

/// One CPU. Those with the same `cluster` belong together.
struct Cpu {
  struct ClusterKey {
    std::uint32_t die = 0;
    char type = 0; ///< 0 where a cluster may mix types
    std::uint32_t id = 0;
    friend bool operator==(ClusterKey, ClusterKey) = default;
  };
  ClusterKey cluster;
  char type = 'E';
};

class NameScanner {
public:
  explicit NameScanner(std::string_view name) : rest_(name) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool skip(std::string_view text) {
    const bool found = rest_.starts_with(text);
    rest_.remove_prefix(found ? text.size() : 0);
    return found;
  }

  std::optional<std::uint32_t> number() {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc() ? std::optional(value) : std::nullopt;
  }

  /// The type letter of "ECPU" or "PACC".
  std::optional<char> type_before(std::string_view word) {
    for (const char type : core_types)
      if (skip(type + std::string(word)))
        return type;
    return std::nullopt;
  }

  std::optional<std::uint32_t> die() {
    const std::optional<std::uint32_t> die = skip("DIE_") ? number() : std::nullopt;
    return skip("_") ? die : std::nullopt;
  }

private:
  std::string_view rest_;
};

struct CoreChannel {
  Cpu cpu;                  ///< as far as the name tells
  std::uint32_t prefix = 0; ///< the number of a cluster that the name spells apart from the core's
  std::uint32_t number = 0;
  const MachineChannel* channel = nullptr;
};

/// "PCPU3", "PCPU130", "DIE_1_PCPU1_CPU3" or "PACC0_MCPU2".
std::optional<CoreChannel> parse_core(const ChannelIndex::Entry& entry) {
  NameScanner name(entry.name);
  const std::uint32_t die = name.die().value_or(0);
  const std::optional<char> cluster_type = name.type_before("ACC");
  std::uint32_t prefix = name.number().value_or(0);
  if (cluster_type)
    name.skip("_");
  const std::optional<char> type = name.type_before("CPU");
  const std::string_view digits = name.rest();
  std::optional<std::uint32_t> number = name.number();
  std::uint32_t cluster = prefix;
  if (name.skip("_CPU")) {
    cluster = prefix = number.value_or(0);
    number = name.number();
  } else if (!cluster_type && number && digits.size() > 1) {
    cluster = digits.front() - '0';
  }
  if (!type || !number || !name.at_end())
    return std::nullopt;
  return CoreChannel{{{die, cluster_type.value_or(*type), cluster}, *type}, prefix, *number, entry.channel};
}

/// Empty unless every name is understood.
std::vector<CoreChannel> parse_cores(const ChannelIndex& index) {
  std::vector<CoreChannel> cores;
  for (const ChannelIndex::Entry& entry : index.in(names::core_states)) {
    const std::optional<CoreChannel> core = parse_core(entry);
    if (!core || cores.size() == names::most_cpus)
      return {};
    cores.push_back(*core);
  }
  return cores;
}

bool has_second_power_manager(const Machine& machine) { return power_manager_path(machine) != names::power_manager; }

std::vector<Cpu> cpus_in_device_tree(const Machine& machine) {
  const std::int64_t count = machine.sysctl_number("hw.ncpu").value_or(names::most_cpus);
  std::vector<Cpu> cpus;
  for (unsigned number = 0; number < names::most_cpus && std::ssize(cpus) < count; ++number) {
    const std::string path = std::format("{}{}", names::cpu_node, number);
    if (!machine.registry.contains(path))
      continue;
    const std::string_view letter = machine.property_text(path, "cluster-type");
    const char type = letter.starts_with('P') || letter.starts_with('M') ? letter.front() : 'E';
    cpus.push_back({.cluster = {.die = machine.property_number(path, "die-id").value_or(0),
                                .type = has_second_power_manager(machine) ? '\0' : type,
                                .id = machine.property_number(path, "cluster-id").value_or(0)},
                    .type = type});
  }
  return cpus;
}

std::vector<std::uint32_t> find_dies(std::span<const Cpu> cpus, const ChannelIndex& index) {
  std::set<std::uint32_t> dies;
  for (const Cpu& cpu : cpus)
    dies.insert(cpu.cluster.die);
  if (cpus.empty())
    for (const ChannelIndex::Entry& entry : index.in(names::energy_model))
      if (const auto die = NameScanner(entry.name).die(); die && dies.size() < names::most_cpus)
        dies.insert(*die);
  const bool several = !dies.empty() && *dies.rbegin() != 0;
  return several ? std::vector(dies.begin(), dies.end()) : std::vector<std::uint32_t>();
}

std::vector<Topology::Cluster> group_cpus(std::span<const Cpu> cpus, bool several_dies) {
  std::vector<Cpu::ClusterKey> keys;
  std::vector<Topology::Cluster> clusters;
  for (const Cpu& cpu : cpus) {
    const std::size_t index = std::ranges::find(keys, cpu.cluster) - keys.begin();
    if (index == keys.size()) {
      keys.push_back(cpu.cluster);
      clusters.push_back({.place = {.die = several_dies ? std::optional(cpu.cluster.die) : std::nullopt, .type = 'M'}});
    }
    clusters[index].cores.push_back({.type = cpu.type});
    if (cpu.type != 'M') // M cores may share the cluster, and the table, of another type
      clusters[index].place.type = cpu.type;
  }
  return clusters;
}

bool labels_super_cores(const Machine& machine) {
  return has_second_power_manager(machine) ||
         std::ranges::any_of(names::memory_controllers, [&](std::string_view path) {
           const std::string_view compatible = machine.property_text(path, "compatible");
           const std::string_view chip = compatible.substr(std::min(compatible.find(','), compatible.size()));
           return std::ranges::any_of(names::chips_with_super_cores, [&](auto id) { return chip.contains(id); });
         });
}

void name_clusters(std::span<Topology::Cluster> clusters, bool super_labels) {
  const std::string_view labels = super_labels ? "EPS" : core_types;
  for (Topology::Cluster& cluster : clusters)
    for (const auto [type, label] : std::views::zip(core_types, labels))
      if (std::ranges::contains(cluster.cores, type, &Topology::Core::type))
        cluster.place.label += label;

  for (Topology::Cluster& cluster : clusters) {
    Place& place = cluster.place;
    const auto earlier = std::span(clusters.data(), &cluster);
    const auto same_label = [&](const Topology::Cluster& other) { return other.place.label == place.label; };
    const auto same_type_and_die = [&](const Topology::Cluster& other) {
      return other.place.type == place.type && other.place.die == place.die;
    };
    place.rank = static_cast<std::uint32_t>(std::ranges::count_if(earlier, same_type_and_die));
    place.alone = std::ranges::count_if(clusters, same_type_and_die) == 1;
    if (clusters.size() == 1)
      cluster.name = "Cluster";
    else if (std::ranges::count_if(clusters, same_label) == 1)
      cluster.name = place.label + "-Cluster";
    else
      cluster.name = std::format("{}{}-Cluster", place.label, std::ranges::count_if(earlier, same_label));
  }
}

void assign_tiers(std::span<Topology::Cluster> clusters, bool has_super_cores) {
  const Tier top = has_super_cores ? Tier::super : Tier::performance;
  for (Topology::Cluster& cluster : clusters)
    for (Topology::Core& core : cluster.cores)
      core.tier = core.type == 'P' ? top : core.type == 'M' ? Tier::performance : Tier::efficiency;
}

/// Deals the channels of each die and type out to its cores in order. False if they do not come out even.
bool match_by_name(std::span<Topology::Cluster> clusters, std::vector<CoreChannel> channels) {
  std::ranges::stable_sort(channels, {}, [](const CoreChannel& core) { return std::pair(core.prefix, core.number); });
  for (Topology::Cluster& cluster : clusters) {
    for (Topology::Core& core : cluster.cores) {
      const auto next = std::ranges::find_if(channels, [&](const CoreChannel& channel) {
        return channel.cpu.type == core.type && channel.cpu.cluster.die == cluster.place.die.value_or(0);
      });
      if (next == channels.end())
        return false;
      core.states = next->channel;
      channels.erase(next);
    }
  }
  return channels.empty();
}

void match_by_position(std::span<Topology::Cluster> clusters, std::span<const ChannelIndex::Entry> channels) {
  std::size_t next = 0;
  for (Topology::Cluster& cluster : clusters)
    for (Topology::Core& core : cluster.cores)
      core.states = next < channels.size() ? channels[next++].channel : nullptr;
}

} // namespace

Topology find_topology(const Machine& machine, const ChannelIndex& index) {
  const std::vector<CoreChannel> channels = parse_cores(index);
  std::vector<Cpu> cpus = cpus_in_device_tree(machine);
  if (cpus.empty())
    cpus.append_range(channels | std::views::transform(&CoreChannel::cpu));

  Topology topology;
  topology.dies = find_dies(cpus, index);
  topology.clusters = group_cpus(cpus, !topology.dies.empty());
  const bool super_labels = labels_super_cores(machine);
  name_clusters(topology.clusters, super_labels);
  assign_tiers(topology.clusters, super_labels || std::ranges::contains(cpus, 'M', &Cpu::type) ||
                                      machine.sysctl_text("hw.perflevel0.name") == "Super");
  if (!match_by_name(topology.clusters, channels))
    match_by_position(topology.clusters, index.in(names::core_states));
  return topology;
}

} // namespace ioreport
