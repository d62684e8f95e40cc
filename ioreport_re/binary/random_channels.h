#pragma once

#include "ioreport_re/binary/dice.h"
#include "ioreport_re/vectors/values.h"

#include <optional>
#include <string>

// Channels as drivers make them, and now and then an edge case.
namespace ioreport::binary {

inline constexpr std::uint64_t first_driver_id = 0x1'0000'0240;
inline constexpr std::uint64_t driver_count = 3;

[[nodiscard]] std::uint64_t random_counter(Dice& dice);
[[nodiscard]] Unit random_unit(Dice& dice);
[[nodiscard]] Format random_format(Dice& dice);
[[nodiscard]] std::optional<std::string> random_group(Dice& dice);
[[nodiscard]] vectors::ChannelData random_channel(Dice& dice, Format format);

/// The same channel some time later.
[[nodiscard]] vectors::ChannelData advanced(Dice& dice, vectors::ChannelData data);

} // namespace ioreport::binary
