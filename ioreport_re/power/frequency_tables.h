#pragma once

#include "ioreport_re/power/machine.h"

#include <cstddef>
#include <string_view>
#include <vector>

// The power manager's tables, in MHz and in their own order: some are not ascending, and some repeat a value.
namespace ioreport {

/// The path of the node that holds the tables, whether or not it exists.
[[nodiscard]] std::string_view power_manager_path(const Machine& machine);

/// A table of frequencies, such as the GPU's. Empty if there is none.
[[nodiscard]] std::vector<double> frequency_table(const Machine& machine, std::string_view name);

/// The table for a cluster of type 'E', 'M' or 'P'. Empty unless it has exactly `steps` entries: pairing lists of
/// different lengths would shift every frequency.
[[nodiscard]] std::vector<double> cpu_frequency_table(const Machine& machine, char type, std::size_t steps);

} // namespace ioreport
