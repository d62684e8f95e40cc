#pragma once

#include "ioreport_re/power/snapshot.h"

#include <vector>

namespace ioreport::live {

/// The processes that libproc lets this user inspect. Throws Error if it lists none at all.
[[nodiscard]] std::vector<Task> read_tasks();

} // namespace ioreport::live
