#include "ioreport_re/recording/objects.h"

#include "support/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <concepts>
#include <utility>

namespace ioreport::recording {
namespace {

using nlohmann::json;
using uncache::Error;

// Each `fields` names the members of one object, for both directions. These names are stored, and never change.

void fields(Timebase& timebase, auto field) {
  field("numer", timebase.numer);
  field("denom", timebase.denom);
}

void fields(HistogramSegment& segment, auto field) {
  field("base_bucket_width", segment.base_bucket_width);
  field("scale_flag", segment.scale_flag);
  field("segment_idx", segment.segment_idx);
  field("segment_bucket_count", segment.segment_bucket_count);
}

void fields(MachineChannel& entry, auto field) {
  field("driver_id", entry.channel.key.driver_id);
  field("channel_id", entry.channel.key.channel_id);
  field("type", entry.channel.type);
  field("driver", entry.channel.driver_name);
  field("name", entry.channel.legend_name);
  field("group", entry.channel.group);
  field("subgroup", entry.channel.subgroup);
  field("unit", entry.channel.unit);
  field("segments", entry.channel.segments);
  field("states", entry.states);
}

void fields(Sensor& sensor, auto field) {
  field("kind", sensor.kind);
  field("name", sensor.name);
}

void fields(Machine& machine, auto field) {
  field("sysctls", machine.sysctls);
  field("timebase", machine.timebase);
  field("utc_offset_s", machine.utc_offset_s);
  field("registry", machine.registry);
  field("channels", machine.channels);
  field("sensors", machine.sensors);
}

void fields(Battery& battery, auto field) {
  field("percent", battery.percent);
  field("millivolts", battery.millivolts);
  field("milliamps", battery.milliamps);
}

void fields(Backlight& light, auto field) {
  field("value", light.value);
  field("min", light.min);
  field("max", light.max);
  field("off", light.off);
}

void fields(NetworkCounters& network, auto field) {
  field("packets_in", network.packets_in);
  field("packets_out", network.packets_out);
  field("bytes_in", network.bytes_in);
  field("bytes_out", network.bytes_out);
}

void fields(DiskCounters& disks, auto field) {
  field("reads", disks.reads);
  field("writes", disks.writes);
  field("bytes_read", disks.bytes_read);
  field("bytes_written", disks.bytes_written);
}

void fields(InterruptCounters& cpu, auto field) {
  field("irq", cpu.irq);
  field("ipi", cpu.ipi);
  field("timer", cpu.timer);
}

void fields(SfiSettings& sfi, auto field) {
  field("window_us", sfi.window_us);
  field("off_us", sfi.off_us);
}

void fields(Snapshot& snapshot, auto field) {
  field("ticks", snapshot.ticks);
  field("continuous_ticks", snapshot.continuous_ticks);
  field("unix_ns", snapshot.unix_ns);
  field("thermal_level", snapshot.thermal_level);
  field("battery", snapshot.battery);
  field("backlight", snapshot.backlight);
  field("keyboard_backlight", snapshot.keyboard_backlight);
  field("network", snapshot.network);
  field("disks", snapshot.disks);
  field("interrupts", snapshot.interrupts);
  field("sfi", snapshot.sfi);
}

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <typename T>
concept Map = requires { typename T::mapped_type; };

/// What is absent or empty is left out. Being members, the overloads can call each other in any order.
struct Encode {
  static json of(const std::integral auto& number) { return number; }
  static json of(const std::string& text) { return text; }
  static json of(ChannelType type) { return type.word(); }
  static json of(Unit unit) { return unit.word; }
  static json of(Sensor::Kind kind) { return kind == Sensor::Kind::smc ? "smc" : "hid"; }
  static json of(const Machine::Sysctl& value) {
    return std::visit([](const auto& held) { return of(held); }, value);
  }
  static json of(const std::vector<std::byte>& bytes) {
    std::string text;
    for (const std::byte byte : bytes)
      text += std::format("{:02x}", std::to_integer<unsigned>(byte));
    return text;
  }
  static json of(const Optional auto& value) { return value ? of(*value) : json(); }
  static json of(const List auto& items) {
    json list;
    for (const auto& item : items)
      list.push_back(of(item));
    return list;
  }
  static json of(const Map auto& entries) {
    json object = json::object();
    for (const auto& [key, value] : entries)
      object[key] = of(value);
    return object;
  }
  template <typename Record>
  static json of(const Record& record) {
    json object = json::object();
    fields(const_cast<Record&>(record), [&](const char* key, const auto& member) {
      if (json value = of(member); !value.is_null())
        object[key] = std::move(value);
    });
    return object;
  }
};

struct Decode {
  template <std::integral Number>
  static void into(Number& number, const json& from) {
    if (from.is_number_unsigned() ? !std::in_range<Number>(from.get<std::uint64_t>())
                                  : !from.is_number_integer() || !std::in_range<Number>(from.get<std::int64_t>()))
      throw Error("not an integer in its range");
    number = from.get<Number>();
  }
  static void into(std::string& text, const json& from) {
    require(from, json::value_t::string);
    from.get_to(text);
  }
  static void into(ChannelType& type, const json& from) { type = ChannelType::from_word(get<std::uint64_t>(from)); }
  static void into(Unit& unit, const json& from) { into(unit.word, from); }
  static void into(Sensor::Kind& kind, const json& from) {
    if (from != "smc" && from != "hid")
      throw Error("neither smc nor hid");
    kind = from == "smc" ? Sensor::Kind::smc : Sensor::Kind::hid;
  }
  static void into(Machine::Sysctl& value, const json& from) {
    value = from.is_string() ? Machine::Sysctl(get<std::string>(from)) : get<std::int64_t>(from);
  }
  static void into(std::vector<std::byte>& bytes, const json& from) {
    const auto text = get<std::string>(from);
    for (std::size_t at = 0; at < text.size(); at += 2) {
      std::uint8_t byte = 0;
      if (at + 1 == text.size() || std::from_chars(&text[at], &text[at + 2], byte, 16).ptr != &text[at + 2])
        throw Error("not hexadecimal bytes");
      bytes.push_back(std::byte{byte});
    }
  }
  template <Optional T>
  static void into(T& value, const json& from) {
    value = from.is_null() ? T() : get<typename T::value_type>(from);
  }
  static void into(List auto& items, const json& from) {
    items.clear();
    if (from.is_null())
      return;
    require(from, json::value_t::array);
    for (const json& item : from)
      into(items.emplace_back(), item);
  }
  static void into(Map auto& entries, const json& from) {
    require(from, json::value_t::object);
    for (const auto& [key, value] : from.items())
      into(entries[key], value);
  }
  static void into(auto& record, const json& from) {
    fields(record, [&](const char* key, auto& value) { member(value, from, key); });
  }

  static void member(auto& value, const json& object, const char* key) {
    static const json absent;
    require(object, json::value_t::object);
    const auto found = object.find(key);
    try {
      into(value, found == object.end() ? absent : *found);
    } catch (const Error& error) {
      throw Error("{}: {}", key, found == object.end() ? "missing" : error.what());
    }
  }

  template <typename T>
  static T get(const json& from) {
    T value{};
    into(value, from);
    return value;
  }

  static void require(const json& value, json::value_t type) {
    if (value.type() != type)
      throw Error("found {} where {} belongs", value.type_name(), json(type).type_name());
  }
};

std::string dump(const json& value) { return value.dump(-1, ' ', true, json::error_handler_t::replace); }

json parse(std::string_view text) {
  json value = json::parse(text, nullptr, false);
  if (value.is_discarded())
    throw Error("this is not JSON");
  return value;
}

/// Each value costs about 100 bytes once it is parsed, however short its text.
void check_value_count(std::string_view text) {
  constexpr std::ptrdiff_t most_values = 1'000'000;
  if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) > most_values)
    throw Error("the machine's description has more than the limit of {} values", most_values);
}

void lay_out_and_check(Machine& machine) {
  for (MachineChannel& entry : std::exchange(machine.channels, {})) {
    const std::size_t states = entry.channel.type.format == Format::state ? entry.element_count() : 0;
    if (entry.states.size() != states)
      throw Error("channel {} names {} states, but its type has {}", entry.channel.name(), entry.states.size(), states);
    machine.add_channel(std::move(entry.channel), std::move(entry.states));
  }
  if (machine.element_count() > most_elements)
    throw Error("{} elements are more than the limit of {}", machine.element_count(), most_elements);
  if (machine.sensors.size() > most_sensors)
    throw Error("{} sensors are more than the limit of {}", machine.sensors.size(), most_sensors);
  if (machine.timebase.numer == 0 || machine.timebase.denom == 0)
    throw Error("the timebase has a 0");
}

} // namespace

std::string encode_header(const Machine& machine) {
  return std::format(R"({{"format":"{}","version":{},"machine":{}}})", format_tag, format_version,
                     dump(Encode::of(machine)));
}

Machine decode_header(std::string_view line) {
  check_value_count(line);
  const json header = parse(line);
  int version = 0;
  Decode::member(version, header, "version");
  if (version != format_version)
    throw Error("this recording has version {}, and this release reads version {}", version, format_version);
  Machine machine;
  Decode::member(machine, header, "machine");
  lay_out_and_check(machine);
  return machine;
}

std::string encode_head(std::uint64_t number, const Snapshot& snapshot) {
  json head = Encode::of(snapshot);
  head["n"] = number;
  return dump(head);
}

std::uint64_t decode_head(std::string_view text, Snapshot& snapshot) {
  if (text.size() > longest_head)
    throw Error("a sample's head is longer than the limit of {} bytes", longest_head);
  const json head = parse(text);
  std::uint64_t number = 0;
  Decode::member(number, head, "n");
  Decode::into(snapshot, head);
  return number;
}

} // namespace ioreport::recording
