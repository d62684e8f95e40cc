#pragma once

#include "ioreport_re/core/aggregate.h"
#include "ioreport_re/core/property.h"
#include "ioreport_re/core/reading.h"

#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// How a vector spells values (docs/verification.md), to and from our types. Ill-formed JSON throws Error or
// Json::exception.
namespace ioreport::vectors {

using Json = nlohmann::json;

namespace aggregate_key {
inline constexpr const char* options = "QueryOpts";
inline constexpr const char* drivers = "IOReportDrivers";
inline constexpr const char* groups = "IOReportChannelGroups";
} // namespace aggregate_key

inline constexpr int deepest_nesting = 64;

/// Refuses JSON that is nested more deeply than `deepest_nesting`.
[[nodiscard]] Json parse_json(std::string_view text);
/// On one line. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string to_text(const Json& json);
/// Null if it is absent.
[[nodiscard]] const Json& member(const Json& object, const char* key);

/// A C argument or result of 64 bits: "0x1f".
[[nodiscard]] std::string hex_word(std::uint64_t word);
[[nodiscard]] std::uint64_t to_word(const Json& text);
[[nodiscard]] std::string hex_bytes(std::span<const std::byte> bytes);
[[nodiscard]] Property::Data to_bytes(const Json& text);

/// CoreFoundation values: {"$i": ...}, {"$f": ...}, {"$d": ...}, and plain JSON for the rest.
[[nodiscard]] Json integer_json(std::uint64_t bits);
[[nodiscard]] Json real_json(double number);
[[nodiscard]] Json data_json(std::span<const std::byte> bytes);
[[nodiscard]] Json property_json(const Property& property);
[[nodiscard]] Property to_property(const Json& json);

/// A channel and its RawElements, if it has any.
struct ChannelData {
  Channel channel;
  std::vector<Element> elements;

  [[nodiscard]] Reading reading() const { return {channel, elements}; }
};
[[nodiscard]] ChannelData to_channel(const Json& json);
[[nodiscard]] Json channel_json(const Channel& channel, std::span<const Element> elements = {});

[[nodiscard]] Aggregate::Filing to_filing(std::uint64_t options);
[[nodiscard]] Aggregate to_aggregate(const Json& json);
[[nodiscard]] Json aggregate_json(const Aggregate& aggregate);

/// Calls `visit` on an aggregate and on each of its branches, in the order of Aggregate::flatten.
/// `path` is where that branch lies in the JSON.
void for_each_branch(const Json& aggregate,
                     const std::function<void(const Json& branch, const Json::json_pointer& path)>& visit);
/// A tree like `shape` whose nth channel in that order is `spell(n)`. Null ones are left out.
[[nodiscard]] Json in_shape_of(const Json& shape, const std::function<Json(std::size_t)>& spell);
/// The channels of a branch itself, and those at all depths.
[[nodiscard]] std::vector<ChannelData> own_channels(const Json& branch);
[[nodiscard]] std::vector<ChannelData> nested_channels(const Json& aggregate);

} // namespace ioreport::vectors
