#pragma once

#include "cli/ioreport/display/summary.h"

#include <span>
#include <string>

// Timelines as SVG, styled by the classes of the page. `step_ends` is the Summary's, and must cover some time.
namespace ioreport::display {

/// Series of one kind as stepped lines, with a legend. A line has a gap where its figure is unknown.
[[nodiscard]] std::string line_chart(std::span<const Series* const> lines, std::span<const double> step_ends);

/// One strip for each series of percentages, the darker the higher.
[[nodiscard]] std::string heat_map(std::span<const Series* const> strips, std::span<const double> step_ends);

} // namespace ioreport::display
