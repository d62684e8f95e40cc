#pragma once

#include "ioreport_re/core/channel.h"
#include "ioreport_re/core/property.h"

#include <cstdint>
#include <string>
#include <vector>

// Legends: the property lists in which drivers describe their channels.
namespace ioreport {

namespace legend_key {
inline constexpr const char* is_public = "IOReportLegendPublic";
inline constexpr const char* legend = "IOReportLegend";
inline constexpr const char* channels = "IOReportChannels";
inline constexpr const char* group = "IOReportGroupName";
inline constexpr const char* subgroup = "IOReportSubGroupName";
inline constexpr const char* info = "IOReportChannelInfo";
inline constexpr const char* unit = "IOReportChannelUnit";
inline constexpr const char* config = "IOReportChannelConfig";
// Only in the dictionaries that Apple's library makes for single channels.
inline constexpr const char* driver_id = "DriverID";
inline constexpr const char* driver_name = "DriverName";
inline constexpr const char* channel = "LegendChannel";
inline constexpr const char* elements = "RawElements";
} // namespace legend_key

/// The channels in a driver's IOReportLegend property. Throws Error if it is ill-formed.
[[nodiscard]] std::vector<Channel> parse_legend(const Property& legend, std::uint64_t driver_id,
                                                const std::string& driver_name);

/// A channel from the dictionary that Apple's library keeps for it, and back.
[[nodiscard]] Channel parse_channel(const Property& dictionary);
[[nodiscard]] Property::Dictionary channel_dictionary(const Channel& channel);

} // namespace ioreport
