#pragma once

#include "cli/ioreport/display/summary.h"
#include "cli/ioreport/display/words.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ioreport::display {

/// A summary, and what it is a summary of.
struct Report {
  std::string title;
  std::int32_t utc_offset_s = 0;
  std::vector<std::string> notes{};
  Summary summary{};
};

inline constexpr std::string_view model_disclaimer =
    "The chip's power comes from Apple's energy model, not from a meter, and covers all that ran on the machine.";

/// When it began and how long it lasted.
[[nodiscard]] std::string describe_period(const Report& report);
/// Such as "Nominal 80%, Heavy 20%". Empty if it is unknown.
[[nodiscard]] std::string describe_pressure(const Summary& summary);

/// The tables of a report, each with a row of headings. Single cores are left out.
[[nodiscard]] Table power_table(const Summary& summary);
[[nodiscard]] Table activity_table(const Summary& summary);

[[nodiscard]] std::string report_text(const Report& report);
/// A few lines that end with the energy.
[[nodiscard]] std::string energy_text(const Summary& summary);

} // namespace ioreport::display
