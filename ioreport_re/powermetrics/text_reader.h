#pragma once

#include "ioreport_re/powermetrics/captured.h"

#include <optional>
#include <string_view>

// The lines of Apple's text output. Each function passes over a line that is not its own.
namespace ioreport::powermetrics {

void read_header_line(std::string_view line, CaptureStore& store);

/// The report that the line starts. Throws Error if it is a heading but cannot be read.
[[nodiscard]] std::optional<CapturedReport> read_heading(std::string_view line, CaptureStore& store);

/// Throws Error if a figure is not in the unit that Apple's program prints.
void read_report_line(std::string_view text, Figures& figures, CaptureStore& store);

} // namespace ioreport::powermetrics
