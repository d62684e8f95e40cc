#pragma once

#include "cli/ioreport/display/metrics.h"
#include "ioreport_re/power/machine.h"

#include <cstdint>
#include <string>
#include <vector>

// Numbers, times and machines, as people read them.
namespace ioreport::display {

/// "1.25 W", or why it is unknown: "stale".
[[nodiscard]] std::string quantity(Figure figure, Kind kind);
[[nodiscard]] std::string energy(double joules);
/// "4.20 s", "2 min 5 s" or "3 h 10 min".
[[nodiscard]] std::string duration(double seconds);

/// "17:51:36".
[[nodiscard]] std::string time_of_day(std::int64_t unix_ns, std::int32_t utc_offset_s);
/// "2027-01-05 17:51:36 -0800".
[[nodiscard]] std::string date_and_time(std::int64_t unix_ns, std::int32_t utc_offset_s);
/// "2027-01-06T01:51:36.250Z".
[[nodiscard]] std::string iso_time(std::int64_t unix_ns);

/// The least of 1, 2, 4, 6, 8 and 10 times a power of ten that is at least `value`: the top of an axis.
[[nodiscard]] double round_up(double value);

/// "Apple M4 Pro · Mac16,8 · macOS 26.4", as far as it is known.
[[nodiscard]] std::string machine_title(const Machine& machine);

using Table = std::vector<std::vector<std::string>>;
/// In columns, made safe for a terminal. `alignment` has '<' or '>' for each column.
[[nodiscard]] std::string align(const Table& table, std::string_view alignment);

} // namespace ioreport::display
