#include "ioreport_re/power/scenario.h"

#include "support/error.h"
#include "support/line_reader.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <ranges>
#include <utility>

namespace ioreport {
namespace {

using Json = nlohmann::json;
using uncache::Error;

constexpr std::size_t largest_file = std::size_t{64} << 20;
constexpr int deepest_nesting = 16;

template <std::integral T = std::uint64_t>
T integer(const Json& value, std::string_view what, T least = 0, T most = std::numeric_limits<T>::max()) {
  const auto fits = [&](auto number) {
    return std::cmp_less_equal(least, number) && std::cmp_less_equal(number, most);
  };
  if (value.is_number_unsigned() ? fits(value.get<std::uint64_t>())
                                 : value.is_number_integer() && fits(value.get<std::int64_t>()))
    return value.get<T>();
  throw Error("{} must be an integer from {} to {}", what, least, most);
}

std::uint64_t field(const Json& object, const char* key) { return integer(object.at(key), key); }

const Json::array_t& list(const Json& value) { return value.get_ref<const Json::array_t&>(); }
const Json::object_t& entries(const Json& value) { return value.get_ref<const Json::object_t&>(); }

std::vector<std::byte> from_hex(std::string_view hex, std::string_view property) {
  std::vector<std::byte> bytes;
  for (; !hex.empty(); hex.remove_prefix(2)) {
    std::uint8_t byte = 0;
    const std::string_view pair = hex.substr(0, 2);
    if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2)
      throw Error("the property {} is not in hexadecimal", property);
    bytes.push_back(std::byte{byte});
  }
  return bytes;
}

std::optional<Unit> unit_labelled(const std::string& label) {
  for (const Unit unit : {units::joules, units::millijoules, units::microjoules, units::nanojoules, units::ticks_24mhz,
                          Unit::of(Quantity::events)})
    if (unit.label() == label)
      return unit;
  return std::nullopt;
}

void add_channel(Machine& machine, const Json& listed) {
  const auto format = listed.at("format").get<std::string>();
  if (format != "simple" && format != "state")
    throw Error("a channel's format is {}, not simple or state", format);
  std::vector<std::string> states;
  if (format == "state")
    states = listed.at("states").get<std::vector<std::string>>();
  const ChannelType type{.format = format == "state" ? Format::state : Format::simple,
                         .element_count = integer<std::uint16_t>(format == "state" ? states.size() : 1,
                                                                 "the number of a channel's states", 1)};
  Channel channel{.key = {.channel_id = field(listed, "id")},
                  .type = type,
                  .legend_name = listed.at("name").get<std::string>(),
                  .group = listed.at("group").get<std::string>(),
                  .unit = unit_labelled(listed.at("unit").get<std::string>())};
  if (auto subgroup = listed.at("subgroup").get<std::string>(); !subgroup.empty())
    channel.subgroup = std::move(subgroup);
  machine.add_channel(std::move(channel), std::move(states));
}

Machine read_machine(const Json& root) {
  if (!root.contains("schema") || root.at("schema") != 1)
    throw Error("it is not a scenario of schema 1");
  constexpr std::int32_t day = 24 * 60 * 60;
  Machine machine{.timebase = {integer<std::uint32_t>(root.at("timebase").at("numer"), "numer", 1),
                               integer<std::uint32_t>(root.at("timebase").at("denom"), "denom", 1)},
                  .utc_offset_s = integer<std::int32_t>(root.at("utc_offset_s"), "utc_offset_s", -day, day)};
  for (const auto& [name, value] : entries(root.at("sysctl")))
    machine.sysctls[name] =
        value.is_string() ? Machine::Sysctl(value.get<std::string>()) : integer<std::int64_t>(value, name);
  if (root.contains("chip"))
    machine.sysctls.try_emplace("machdep.cpu.brand_string", root.at("chip").get<std::string>());
  for (const auto& [path, properties] : entries(root.at("registry"))) {
    Machine::Node& node = machine.registry[path];
    for (const auto& [name, hex] : entries(properties))
      node[name] = from_hex(hex.get<std::string>(), name);
  }
  for (const Json& channel : list(root.at("channels")))
    add_channel(machine, channel);
  return machine;
}

/// The inverse of printable_id, for a name that fits.
std::uint64_t id_spelling(std::string_view name) {
  std::uint64_t id = 0;
  for (const char letter : name.substr(0, sizeof id))
    id = id << 8 | static_cast<unsigned char>(letter);
  return id;
}

void read_elements(const MachineChannel& listed, const Json& value, std::span<Element> elements) {
  if (value.is_null())
    return;
  const bool simple = listed.channel.type.format == Format::simple;
  if (!simple && list(value).size() != elements.size())
    throw Error("the channel {} has {} states, but a value of it has {}", listed.channel.name(), elements.size(),
                value.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    Element& element = elements[index] = {.key = listed.channel.key, .type = listed.channel.type};
    element.type.element_index = static_cast<std::int16_t>(index);
    if (simple)
      element.values[slot::value] = integer(value, "a channel's value");
    else
      element.values = {id_spelling(listed.states[index]), no_value, integer(value[index], "a residency"), no_value};
  }
}

void read_extras(const Json& moment, Snapshot& snapshot) {
  if (moment.contains("battery_percent"))
    snapshot.battery = {.percent = integer<std::uint32_t>(moment.at("battery_percent"), "battery_percent")};
  const auto total = [&](const char* devices, const char* key) {
    std::uint64_t sum = 0;
    for (const Json& device : list(moment.at(devices)))
      sum += field(device, key);
    return sum;
  };
  if (const char* all = "interfaces"; moment.contains(all))
    snapshot.network = {total(all, "ipackets"), total(all, "opackets"), total(all, "ibytes"), total(all, "obytes")};
  if (const char* all = "disks"; moment.contains(all))
    snapshot.disks = {total(all, "reads"), total(all, "writes"), total(all, "bytes_read"), total(all, "bytes_written")};
  if (moment.contains("interrupts")) {
    for (const Json& cpu : list(moment.at("interrupts"))) {
      const auto low_bits = [&](const char* key) { return static_cast<std::uint32_t>(field(cpu, key)); };
      snapshot.interrupts.push_back({low_bits("irq"), low_bits("ipi"), low_bits("timer")});
    }
  }
  if (moment.contains("sfi_window_us")) {
    snapshot.sfi = {.window_us = field(moment, "sfi_window_us")};
    for (const Json& off : list(moment.at("sfi_off_us")))
      snapshot.sfi->off_us.push_back(integer(off, "sfi_off_us"));
  }
}

std::vector<Snapshot> read_snapshots(const Json& root, const Machine& machine) {
  constexpr std::int64_t ns_per_second = 1'000'000'000;
  constexpr std::size_t most_elements = std::size_t{1} << 23; // one null stands for all of a channel's elements
  const Json::array_t& moments = list(root.at("readings"));
  if (moments.size() * (machine.element_count() + 8) > most_elements)
    throw Error("it has more than {} counter values", most_elements);
  std::vector<Snapshot> snapshots;
  for (const Json& moment : moments) {
    Snapshot snapshot{.ticks = field(moment, "ticks"),
                      .unix_ns =
                          integer<std::int64_t>(moment.at("unix_time"), "unix_time", 0, INT64_MAX / ns_per_second) *
                          ns_per_second,
                      .elements = std::vector<Element>(machine.element_count())};
    if (moment.contains("thermal_level") && !moment.at("thermal_level").is_null())
      snapshot.thermal_level = field(moment, "thermal_level");
    for (const auto& [listed, channel] : std::views::zip(machine.channels, list(root.at("channels"))))
      read_elements(listed, channel.at("values").at(snapshots.size()),
                    std::span(snapshot.elements).subspan(listed.first_element, listed.element_count()));
    read_extras(moment, snapshot);
    snapshots.push_back(std::move(snapshot));
  }
  return snapshots;
}

Json parse(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_nesting)
      throw Error("it is nested more than {} deep", deepest_nesting);
    return true;
  });
}

class Scenario final : public Source {
public:
  explicit Scenario(const Json& root) : machine_(read_machine(root)), snapshots_(read_snapshots(root, machine_)) {}

  [[nodiscard]] const Machine& machine() const override { return machine_; }
  [[nodiscard]] bool is_live() const override { return false; }

  bool read(Snapshot& snapshot) override {
    if (next_ == snapshots_.size())
      return false;
    snapshot = std::move(snapshots_[next_++]);
    return true;
  }

private:
  Machine machine_;
  std::vector<Snapshot> snapshots_;
  std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<Source> parse_scenario(std::string_view json) {
  try {
    return std::make_unique<Scenario>(parse(json));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("{}", message.substr(message.find("] ") + 2)); // after the library's "[json.exception.N] "
  }
}

std::unique_ptr<Source> open_scenario(const std::filesystem::path& path) {
  std::string text;
  uncache::LineReader lines(path);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (text.size() + line->size() > largest_file)
      throw Error("{}: a scenario may have at most {} MiB", path.string(), largest_file >> 20);
    text.append(*line).push_back('\n');
  }
  try {
    return parse_scenario(text);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

} // namespace ioreport
