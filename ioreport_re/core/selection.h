#pragma once

#include "ioreport_re/core/channel.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ioreport {

/// A channel is selected if it meets every condition that is set. Names match whole, and case matters.
struct Selection {
  std::optional<std::string> group{};
  std::optional<std::string> subgroup{};
  std::optional<std::uint16_t> categories{}; ///< any of these bits
  std::optional<Format> format{};
  std::optional<Unit> unit{}; ///< Unit{no_value} selects the channels that have none

  [[nodiscard]] bool matches(const Channel& channel) const;
};

[[nodiscard]] std::vector<Channel> select(std::vector<Channel> channels, const Selection& selection);

} // namespace ioreport
