#pragma once

#include "ioreport_re/comparison/check.h"
#include "ioreport_re/core/sample.h"

#include <span>
#include <string>
#include <vector>

namespace ioreport::comparison {

/// Lists this Mac's channels, and samples those that the Model reads, through the system's libIOReport and through
/// ours. What cannot be done is a failed check.
[[nodiscard]] std::vector<Check> compare_with_system_library();

/// Both must have the same channels, described alike.
[[nodiscard]] Check compare_channels(std::span<const Channel> ours, std::span<const Channel> apples);

/// Counters only rise, so each of Apple's must lie between ours from just before and just after.
[[nodiscard]] Check compare_counters(std::string name, const Sample& before, const Sample& apples, const Sample& after);

} // namespace ioreport::comparison
