#pragma once

#include "ioreport_re/comparison/check.h"

#include <filesystem>
#include <vector>

namespace ioreport::comparison {

/// Runs the drop-in, as text and as a plist, on each scenario in `folder`, or on `folder` if it is one. A scenario is
/// a folder with a machine.json. Its right.* files, where Apple's output is wrong, replace its expected.* files.
[[nodiscard]] std::vector<Check> check_scenarios(const std::filesystem::path& folder);

} // namespace ioreport::comparison
