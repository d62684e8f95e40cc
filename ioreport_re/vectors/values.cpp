#include "ioreport_re/vectors/values.h"

#include "ioreport_re/core/legend.h"
#include "ioreport_re/core/sample.h"
#include "support/error.h"
#include "support/integer_json.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace ioreport::vectors {
namespace {

using uncache::Error;

template <typename T>
T parse_hex(std::string_view digits) {
  T number = 0;
  const char* last = std::to_address(digits.end());
  if (const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, number, 16);
      error != std::errc() || end != last)
    throw Error("\"{:.40}\" is not a hexadecimal number of {} bits", digits, sizeof number * 8);
  return number;
}

void visit_branch(const Json& branch, const Json::json_pointer& path,
                  const std::function<void(const Json&, const Json::json_pointer&)>& visit) {
  visit(branch, path);
  for (const char* key : {aggregate_key::drivers, aggregate_key::groups})
    for (const auto& [name, child] : member(branch, key).items())
      visit_branch(child, path / key / name, visit);
}

} // namespace

Json parse_json(std::string_view text) { return uncache::parse_integer_json<Json>(text, deepest_nesting); }

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string hex_word(std::uint64_t word) { return std::format("{:#x}", word); }

std::uint64_t to_word(const Json& text) {
  const std::string_view digits = text.get_ref<const std::string&>();
  return parse_hex<std::uint64_t>(digits.substr(digits.starts_with("0x") ? 2 : 0));
}

std::string hex_bytes(std::span<const std::byte> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : bytes)
    text += {digits[std::to_integer<int>(byte) / 16], digits[std::to_integer<int>(byte) % 16]};
  return text;
}

Property::Data to_bytes(const Json& text) {
  const std::string_view digits = text.get_ref<const std::string&>();
  if (digits.size() % 2 != 0)
    throw Error("data has an odd number of hexadecimal digits");
  Property::Data bytes(digits.size() / 2);
  for (std::size_t index = 0; index < bytes.size(); ++index)
    bytes[index] = std::byte{parse_hex<std::uint8_t>(digits.substr(index * 2, 2))};
  return bytes;
}

Json integer_json(std::uint64_t bits) { return {{"$i", hex_word(bits)}}; }
Json real_json(double number) { return {{"$f", std::format("{:#018x}", std::bit_cast<std::uint64_t>(number))}}; }
Json data_json(std::span<const std::byte> bytes) { return {{"$d", hex_bytes(bytes)}}; }

Json property_json(const Property& property) {
  return std::visit(
      []<typename T>(const T& value) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, std::int64_t>) {
          return integer_json(value);
        } else if constexpr (std::is_same_v<T, double>) {
          return real_json(value);
        } else if constexpr (std::is_same_v<T, Property::Data>) {
          return data_json(value);
        } else if constexpr (std::is_same_v<T, Property::Array>) {
          Json items = Json::array();
          for (const Property& item : value)
            items.push_back(property_json(item));
          return items;
        } else if constexpr (std::is_same_v<T, Property::Dictionary>) {
          Json entries = Json::object();
          for (const auto& [key, item] : value)
            entries[key] = property_json(item);
          return entries;
        } else {
          return value;
        }
      },
      property.value);
}

Property to_property(const Json& json) {
  if (json.is_boolean())
    return {json.get<bool>()};
  if (json.is_string())
    return {json.get<std::string>()};
  if (json.is_array()) {
    Property::Array items;
    for (const Json& item : json)
      items.push_back(to_property(item));
    return {std::move(items)};
  }
  if (!json.is_object())
    return {};
  if (json.contains("$i"))
    return {static_cast<std::int64_t>(to_word(json["$i"]))};
  if (json.contains("$f"))
    return {std::bit_cast<double>(to_word(json["$f"]))};
  if (json.contains("$d"))
    return {to_bytes(json["$d"])};
  Property::Dictionary entries;
  for (const auto& [key, item] : json.items())
    entries[key] = to_property(item);
  return {std::move(entries)};
}

ChannelData to_channel(const Json& json) {
  const Property dictionary = to_property(json);
  const auto* bytes = dictionary.find<Property::Data>(legend_key::elements);
  return {parse_channel(dictionary), bytes != nullptr ? copy_elements(*bytes) : std::vector<Element>()};
}

Json channel_json(const Channel& channel, std::span<const Element> elements) {
  Json json = property_json({channel_dictionary(channel)});
  if (!elements.empty())
    json[legend_key::elements] = data_json(std::as_bytes(elements));
  return json;
}

Aggregate::Filing to_filing(std::uint64_t options) { return {(options & 1) != 0, (options & 2) != 0}; }

Aggregate to_aggregate(const Json& json) {
  Aggregate aggregate;
  if (const Json& options = member(json, aggregate_key::options); !options.is_null())
    aggregate.filing = to_filing(to_word(options.at("$i")));
  for (ChannelData& data : own_channels(json))
    aggregate.channels.push_back(std::move(data.channel));
  for (const auto& [name, branch] : member(json, aggregate_key::drivers).items())
    aggregate.drivers[name] = to_aggregate(branch);
  for (const auto& [name, branch] : member(json, aggregate_key::groups).items())
    aggregate.groups[name] = to_aggregate(branch);
  return aggregate;
}

Json aggregate_json(const Aggregate& aggregate) {
  Json json = Json::object();
  if (const auto [by_driver, by_group] = aggregate.filing; by_driver || by_group)
    json[aggregate_key::options] = integer_json((by_driver ? 1 : 0) | (by_group ? 2 : 0));
  for (const Channel& channel : aggregate.channels)
    json[legend_key::channels].push_back(channel_json(channel));
  for (const auto& [name, branch] : aggregate.drivers)
    json[aggregate_key::drivers][name] = aggregate_json(branch);
  for (const auto& [name, branch] : aggregate.groups)
    json[aggregate_key::groups][name] = aggregate_json(branch);
  return json;
}

void for_each_branch(const Json& aggregate, const std::function<void(const Json&, const Json::json_pointer&)>& visit) {
  visit_branch(aggregate, Json::json_pointer(), visit);
}

Json in_shape_of(const Json& shape, const std::function<Json(std::size_t)>& spell) {
  Json tree = shape;
  std::size_t index = 0;
  for_each_branch(shape, [&](const Json& branch, const Json::json_pointer& path) {
    Json channels = Json::array();
    for (std::size_t left = member(branch, legend_key::channels).size(); left > 0; --left)
      if (Json channel = spell(index++); !channel.is_null())
        channels.push_back(std::move(channel));
    tree.at(path)[legend_key::channels] = std::move(channels);
  });
  return tree;
}

std::vector<ChannelData> own_channels(const Json& branch) {
  std::vector<ChannelData> channels;
  for (const Json& channel : member(branch, legend_key::channels))
    channels.push_back(to_channel(channel));
  return channels;
}

std::vector<ChannelData> nested_channels(const Json& aggregate) {
  std::vector<ChannelData> channels;
  for_each_branch(aggregate,
                  [&](const Json& branch, const Json::json_pointer&) { channels.append_range(own_channels(branch)); });
  return channels;
}

} // namespace ioreport::vectors
