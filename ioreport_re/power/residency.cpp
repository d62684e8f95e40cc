#include "ioreport_re/power/residency.h"

#include <cmath>

namespace ioreport {
namespace {

/// Fills in the ticks of each state, and their total.
Status count_ticks(const StateCounter& counter, const Interval& interval, Residency& residency) {
  const std::size_t first_step = counter.first_step();
  residency.step_ticks.resize(counter.step_names.size());
  for (std::size_t element = counter.first_element; element < first_step + residency.step_ticks.size(); ++element) {
    const auto ticks = interval.advance(element, Format::state);
    if (!ticks)
      return ticks.error();
    if (__builtin_add_overflow(residency.total_ticks, *ticks, &residency.total_ticks))
      return Status::reset;
    if (element >= first_step)
      residency.step_ticks[element - first_step] = *ticks;
    else
      (element == counter.idle_element() ? residency.idle_ticks : residency.down_ticks) = *ticks;
  }
  if (residency.total_ticks == 0 && counter.silence_is_off)
    residency.total_ticks = (counter.has_down ? residency.down_ticks : residency.idle_ticks) = interval.ticks;
  return Status::known;
}

Figure mean_frequency(const Residency& residency) {
  const std::uint64_t running = residency.total_ticks - residency.idle_ticks - residency.down_ticks;
  if (running == 0 || residency.step_mhz.empty())
    return Status::missing;
  double sum = 0;
  for (std::size_t step = 0; step < residency.step_ticks.size(); ++step)
    if (residency.step_ticks[step] != 0)
      sum = std::fma(static_cast<double>(residency.step_ticks[step]), residency.step_mhz[step], sum);
  return sum / static_cast<double>(running);
}

Residency unknown(Status why) { return {.status = why, .active = why, .idle = why, .down = why, .mhz = why}; }

} // namespace

Residency measure_residency(const std::optional<StateCounter>& counter, const Interval& interval) {
  if (!counter)
    return unknown(Status::missing);
  Residency residency{.status = Status::known, .step_mhz = counter->step_mhz, .step_names = counter->step_names};
  if (const Status status = count_ticks(*counter, interval, residency); status != Status::known)
    return unknown(status);

  const auto share = [&](double ticks) { return ticks == 0 ? 0 : ticks / static_cast<double>(residency.total_ticks); };
  const auto down = static_cast<double>(residency.down_ticks);
  residency.active = share(static_cast<double>(residency.total_ticks - residency.idle_ticks) - down);
  residency.idle = share(static_cast<double>(residency.idle_ticks));
  if (counter->has_down)
    residency.down = share(down);
  residency.mhz = mean_frequency(residency);
  return residency;
}

Residency merge_residency(const Residency& shares, Residency steps) {
  if (!shares || !steps)
    return unknown(steps ? shares.status : steps.status);
  steps.active = shares.active;
  steps.idle = shares.idle;
  steps.down = shares.down;
  steps.idle_ticks = shares.idle_ticks;
  steps.down_ticks = shares.down_ticks;
  return steps;
}

} // namespace ioreport
