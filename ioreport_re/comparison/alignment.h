#pragma once

#include "ioreport_re/comparison/fields.h"

#include <span>
#include <vector>

namespace ioreport::comparison {

/// Reports of Apple's that follow each other without a gap, and our intervals around them.
struct Stretch {
  std::span<const Window> apples;
  std::span<const Window> ours;
  double offset = 0;   ///< the most seconds by which the two sides may be out of line
  bool paired = false; ///< one report and the interval between the same two readings
};

/// Puts both sides on one clock, moving their windows' ends, and returns the stretches of time that they share.
/// Apple's windows are stamped in whole seconds.
[[nodiscard]] std::vector<Stretch> align(std::span<Window> apples, std::span<Window> ours);

} // namespace ioreport::comparison
