#pragma once

#include "ioreport_re/power/channel_index.h"
#include "ioreport_re/power/interval.h"

#include <cstddef>
#include <span>
#include <vector>

namespace ioreport {

/// How often the power of one CPU rail was seen at each level.
struct PowerHistogram {
  std::size_t first_element = 0;
  std::vector<double> watts{};
};

/// Those of all clusters and their memories. Empty if any of them is not understood.
[[nodiscard]] std::vector<PowerHistogram> find_power_histograms(const ChannelIndex& index);

/// An estimate, which runs high: each level is named after the top of its range.
[[nodiscard]] Power estimate_power(std::span<const PowerHistogram> histograms, const Interval& interval);

} // namespace ioreport
