#pragma once

#include "cli/ioreport/display/raw_channels.h"
#include "cli/ioreport/display/report.h"

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// Output for programs. A row is written as one line of JSON or of CSV, with the same names in both.
namespace ioreport::display {

/// std::monostate is unknown: null, or an empty field.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;
using Row = std::vector<std::pair<std::string, Cell>>;

[[nodiscard]] Row channel_row(const Channel& channel);
[[nodiscard]] Row figures_row(const Figures& figures, bool with_cores);
[[nodiscard]] Row raw_row(const Figures& figures, const RawRow& raw);
/// One for the run, and one for each series.
[[nodiscard]] std::vector<Row> report_rows(const Report& report);

[[nodiscard]] std::string json_line(const Row& row);
[[nodiscard]] std::string csv_heading(const Row& row);
[[nodiscard]] std::string csv_line(const Row& row);

} // namespace ioreport::display
