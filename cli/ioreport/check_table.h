#pragma once

#include "ioreport_re/comparison/check.h"

#include <span>

namespace ioreport::commands {

/// Prints the checks, as a table or as JSON Lines, and then their tally. Returns the exit status.
[[nodiscard]] int print_checks(std::span<const comparison::Check> checks, bool json);

} // namespace ioreport::commands
