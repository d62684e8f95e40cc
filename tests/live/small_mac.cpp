#include "tests/live/small_mac.h"

#include "tests/stand_ins/hid.h"
#include "tests/stand_ins/libsystem.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace stand_in {
namespace {

using ioreport::Element;
using Array = Property::Array;
using Dictionary = Property::Dictionary;

constexpr std::uint64_t power_manager_id = 0x10;
constexpr std::uint64_t clpc_id = 0x30;
constexpr std::uint64_t simple_type = 0x1'0002'0001;
constexpr std::uint64_t three_states_type = 0x3'0002'0002;

Property number(std::uint64_t value) { return {static_cast<std::int64_t>(value)}; }
Property text(const char* value) { return {std::string(value)}; }

template <typename T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

Property data(const std::string& bytes) {
  const std::span raw = std::as_bytes(std::span(bytes));
  return {Property::Data(raw.begin(), raw.end())};
}

Property legend_entry(const char* group, const char* subgroup, std::uint64_t unit, std::uint64_t type,
                      const std::map<std::uint64_t, const char*>& names) {
  Array channels;
  for (const auto& [id, name] : names)
    channels.push_back({Array{number(id), number(type), text(name)}});
  Dictionary entry{{"IOReportGroupName", text(group)},
                   {"IOReportChannels", {channels}},
                   {"IOReportChannelInfo", {Dictionary{{"IOReportChannelUnit", number(unit)}}}}};
  if (subgroup != nullptr)
    entry["IOReportSubGroupName"] = text(subgroup);
  return {entry};
}

Entry driver(std::uint64_t id, const char* name, const Array& legend) {
  return {.id = id, .name = name, .properties = {{"IOReportLegendPublic", {true}}, {"IOReportLegend", {legend}}}};
}

void add_drivers() {
  constexpr std::uint64_t ticks = 0x0100'0079'8000'0018;
  registry().push_back(
      driver(power_manager_id, "PMGR",
             {legend_entry("Energy Model", nullptr, 0x0300'007C'0000'0000, simple_type, {{1, "ECPU"}, {9, "Withheld"}}),
              legend_entry("Energy Model", nullptr, 0x0300'0076'0000'0000, simple_type, {{2, "GPU Energy"}}),
              legend_entry("CPU Stats", "CPU Complex Performance States", ticks, three_states_type, {{3, "ECPU"}}),
              legend_entry("CPU Stats", "CPU Core Performance States", ticks, three_states_type,
                           {{4, "ECPU0"}, {5, "ECPU1"}})}));
  registry().push_back(driver(memory_controller_id, "AMC",
                              {legend_entry("AMC Stats", "Perf Counters", 0x0900'8200'0000'0000, simple_type,
                                            {{1, "DCS RD"}, {2, "DCS WR"}})}));
}

std::vector<Element> count(const SmallMac& mac) {
  const std::uint64_t now = kernel().ticks();
  const auto simple = [](std::uint64_t driver, std::uint64_t id, std::uint64_t time, std::uint64_t value) {
    return Element{{driver, id}, ioreport::ChannelType::from_word(simple_type), time, {value}};
  };
  const std::uint64_t refreshed = mac.frozen ? 1 : now;
  std::vector elements{simple(power_manager_id, 1, refreshed, refreshed * 2000 / ticks_per_second),
                       simple(power_manager_id, 2, now, now * 125 / 3), simple(memory_controller_id, 1, now, now / 24),
                       simple(memory_controller_id, 2, now, ioreport::no_value),
                       simple(clpc_id, mac.clpc_cpu_id, now, now * 125)};
  constexpr std::array<std::uint64_t, 3> names{0x4944'4C45, 0x5630'5031, 0x5631'5030}; // IDLE, V0P1, V1P0
  const std::array<std::uint64_t, 3> residencies{now - now / 4, 0, now / 4};
  for (const std::uint64_t id : {3, 4, 5})
    for (std::uint64_t state = 0; state < 3; ++state)
      elements.push_back({{power_manager_id, id},
                          ioreport::ChannelType::from_word(three_states_type | state << 48),
                          now,
                          {names[state], 0, residencies[state]}});
  return elements;
}

void add_device_tree() {
  const Dictionary cpu{
      {"cluster-type", data({"E", 2})}, {"cluster-id", number(0)}, {"serial-number", data("C02SECRET")}};
  registry().push_back({.name = "cpu0", .path = "IODeviceTree:/cpus/cpu0", .properties = cpu});
  registry().push_back({.name = "cpu1", .path = "IODeviceTree:/cpus/cpu1", .properties = cpu});
  registry().push_back(
      {.name = "pmgr",
       .path = "IODeviceTree:/arm-io/pmgr",
       .properties = {{"voltage-states1-sram", data(bytes_of(std::array{1'000'000, 600, 2'000'000, 700}))}}});
}

void add_devices(bool has_battery) {
  registry().push_back({.name = "battery",
                        .class_name = "AppleSmartBattery",
                        .properties = {{"BatteryInstalled", {has_battery}},
                                       {"CurrentCapacity", number(80)},
                                       {"Voltage", number(12'000)},
                                       {"Amperage", {std::int64_t{-1000}}},
                                       {"Serial", text("F8YSECRET")}}});
  const Property brightness{Dictionary{{"value", number(300)}, {"min", number(0)}, {"max", number(1024)}}};
  registry().push_back({.name = "display",
                        .class_name = "AppleBacklightDisplay",
                        .properties = {{"IODisplayParameters", {Dictionary{{"brightness", brightness}}}}}});
  const Dictionary statistics{{"Operations (Read)", number(1)},
                              {"Operations (Write)", number(2)},
                              {"Bytes (Read)", number(3)},
                              {"Bytes (Write)", number(1ULL << 40)}};
  registry().insert(
      registry().end(), 2,
      {.name = "disk", .class_name = "IOBlockStorageDriver", .properties = {{"Statistics", {statistics}}}});
}

/// Codes of four letters travel as little-endian numbers, so their letters are reversed.
class Smc final : public UserClient {
public:
  explicit Smc(std::map<std::string, SmcKey> keys) : keys_(std::move(keys)) {
    keys_["#KEY"] = {"ui32", bytes_of(std::byteswap(static_cast<std::uint32_t>(keys_.size() + 1)))};
  }

  IoResult<MethodReply> call(const MethodCall& method) override {
    if (method.selector != 2 || method.struct_in.size() != 80 || method.struct_out.size() != 80)
      return std::unexpected(bad_argument);
    const std::string reply = answer({reinterpret_cast<const char*>(method.struct_in.data()), 80});
    std::memcpy(method.struct_out.data(), reply.data(), 80);
    return MethodReply{.struct_size = 80};
  }

private:
  static std::string reversed(const std::string& code) { return {code.rbegin(), code.rend()}; }

  std::string answer(const std::string& question) const {
    std::string reply(80, '\0');
    std::uint32_t index = 0;
    std::memcpy(&index, &question[44], 4);
    const auto key = keys_.find(reversed(question.substr(0, 4)));
    const auto size = static_cast<std::uint32_t>(key == keys_.end() ? 0 : key->second.bytes.size());
    if (question[42] == 8 && index < keys_.size())
      return reply.replace(0, 4, reversed(std::next(keys_.begin(), index)->first));
    if (question[42] == 9 && size != 0)
      return reply.replace(28, 8, bytes_of(size) + reversed(key->second.type));
    if (question[42] == 5 && size != 0 && question.substr(28, 4) == bytes_of(size))
      return reply.replace(48, size, key->second.bytes);
    reply[40] = '\x84';
    return reply;
  }

  std::map<std::string, SmcKey> keys_;
};

void set_kernel(const std::string& macos) {
  Kernel& state = kernel();
  state.sysctls = {{"hw.model", {3, {"Mac", 4}}}, // as long as an integer
                   {"hw.ncpu", {2, bytes_of(2)}},
                   {"kern.boottime", {5, bytes_of(std::array<std::int64_t, 2>{1'780'301'172, 999})}},
                   {"kern.bootargs", {3, {"", 1}}},
                   {"kern.hostname", {3, {"SECRET.local", 13}}},
                   {"kern.osversion", {3, {"25E246", 7}}},
                   {"kern.osproductversion", {3, macos + '\0'}}};
  state.thermal_level = 1;
  state.interfaces = {{1, 2, 3, 1ULL << 33}, {10, 20, 30, 40}};
  state.cpu_stats = {{1, 2, 3, 9, 9, 9, 9, 9, 9}, {4, 5, 6, 9, 9, 9, 9, 9, 9}};
  state.sfi_window = 500;
  state.processes = {{1, "launchd", false}, {7, "SECRET-with-a-name-of-32-letters", true}};
}

} // namespace

SmcKey smc_float(float value) { return {"flt ", bytes_of(value)}; }

void install_nothing() {
  registry().clear();
  thermometers().clear();
  kernel() = {.ticks = kernel().ticks};
}

void SmallMac::install() const {
  install_nothing();
  set_kernel(macos);
  add_drivers();
  add_device_tree();
  add_devices(has_battery);
  counters() = [mac = *this] { return count(mac); };
  registry().push_back(hub_entry([refuses = refuses_memory_controller](ioreport::ChannelKey key) {
    return refuses && key.driver_id == memory_controller_id;
  }));
  registry().push_back({.id = clpc_id,
                        .name = "AppleCLPC",
                        .class_name = "AppleCLPC",
                        .properties = {{"CFBundleIdentifier", {clpc_bundle}}}});
  registry().push_back({.name = "SMCEndpoint1", .class_name = "AppleSMC"}); // takes no connections
  registry().push_back({.name = "AppleSMCKeysEndpoint", .class_name = "AppleSMC", .open = [keys = smc] {
                          return std::make_unique<Smc>(keys);
                        }});
}

} // namespace stand_in
