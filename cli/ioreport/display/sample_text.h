#pragma once

#include "cli/ioreport/display/raw_channels.h"
#include "ioreport_re/power/figures.h"

#include <cstdint>
#include <span>
#include <string>

// One interval, for people to read.
namespace ioreport::display {

[[nodiscard]] std::string figures_text(const Figures& figures, std::int32_t utc_offset_s, bool with_cores);
[[nodiscard]] std::string raw_text(const Figures& figures, std::int32_t utc_offset_s, std::span<const RawRow> rows);

} // namespace ioreport::display
