#pragma once

#include "ioreport_re/power/interval.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace ioreport {

/// A state channel, read as an optional down state, an optional idle state, and then the steps.
struct StateCounter {
  std::size_t first_element = 0;
  bool has_down = false;
  bool has_idle = true;
  /// Whether an interval in which nothing advanced was spent in the first state, as that of a block without power is.
  bool silence_is_off = true;
  std::vector<std::string> step_names{};
  std::vector<double> step_mhz{}; ///< empty if no table fits

  [[nodiscard]] std::size_t idle_element() const { return first_element + (has_down ? 1 : 0); }
  [[nodiscard]] std::size_t first_step() const { return idle_element() + (has_idle ? 1 : 0); }
};

[[nodiscard]] Residency measure_residency(const std::optional<StateCounter>& counter, const Interval& interval);

/// For a block whose idle time and steps are counted in two channels. It is unknown unless both are known.
[[nodiscard]] Residency merge_residency(const Residency& shares, Residency steps);

} // namespace ioreport
