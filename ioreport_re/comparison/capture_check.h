#pragma once

#include "ioreport_re/comparison/check.h"
#include "ioreport_re/power/source.h"
#include "ioreport_re/powermetrics/capture.h"

#include <cstddef>
#include <vector>

namespace ioreport::comparison {

struct CaptureComparison {
  std::vector<Check> checks{};
  std::size_t reports = 0; ///< those of Apple's that our samples cover
  double seconds = 0;      ///< their length
  double offset = 0;       ///< the most seconds by which the two sides may be out of line
};

/// Compares Apple's output with our figures for the same time, field by field. Throws Error if they come from
/// different models of Mac, or share no time.
[[nodiscard]] CaptureComparison compare_capture(powermetrics::Capture& capture, Source& recording);

} // namespace ioreport::comparison
