#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <cstdint>
#include <string>
#include <string_view>

// The JSON objects of a recording: its first line, and the head of each sample. Bad text throws Error.
namespace ioreport::recording {

inline constexpr std::string_view format_tag = "ioreport-recording";
inline constexpr int format_version = 1;

/// A whole Mac has about 40,000 elements and 2,000 sensors.
inline constexpr std::size_t most_elements = 250'000;
inline constexpr std::size_t most_sensors = 10'000;
inline constexpr std::size_t longest_head = std::size_t{64} << 10;

[[nodiscard]] std::string encode_header(const Machine& machine);
[[nodiscard]] Machine decode_header(std::string_view line);

/// Everything in a snapshot but its elements, sensors and tasks. `number` counts the samples from 0.
[[nodiscard]] std::string encode_head(std::uint64_t number, const Snapshot& snapshot);
/// Returns the sample's number.
[[nodiscard]] std::uint64_t decode_head(std::string_view text, Snapshot& snapshot);

} // namespace ioreport::recording
