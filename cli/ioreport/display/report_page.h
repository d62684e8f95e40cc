#pragma once

#include "cli/ioreport/display/report.h"

#include <string>

namespace ioreport::display {

/// One HTML page that loads nothing else.
[[nodiscard]] std::string report_page(const Report& report);

} // namespace ioreport::display
