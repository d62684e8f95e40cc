#include "ioreport_re/comparison/alignment.h"

#include <algorithm>
#include <cmath>

namespace ioreport::comparison {
namespace {

struct Run {
  std::span<Window> windows;
  double uncertainty = 0;
};

/// Windows follow each other exactly, so every whole-second stamp narrows down when the first began. A stamp that
/// contradicts the others, as after a sleep, starts a new run.
std::vector<Run> place(std::span<Window> windows) {
  constexpr double slack = 0.02; // the stamp is taken a moment apart from the counters
  std::vector<Run> runs;
  while (!windows.empty()) {
    double earliest = -HUGE_VAL;
    double latest = HUGE_VAL;
    double elapsed = 0;
    std::size_t count = 0;
    for (; count < windows.size(); ++count) {
      elapsed += windows[count].seconds;
      const double from = std::max(earliest, windows[count].end - elapsed - slack);
      const double to = std::min(latest, windows[count].end - elapsed + 1 + slack);
      if (from > to)
        break;
      earliest = from;
      latest = to;
    }
    runs.push_back({windows.first(count), std::max((latest - earliest) / 2, slack)});
    for (double end = (earliest + latest) / 2; Window& window : windows.first(count))
      window.end = end += window.seconds;
    windows = windows.subspan(count);
  }
  return runs;
}

/// Output and a replay that come from the same readings, as in a scenario, have equal stamps and equal lengths.
std::vector<Stretch> pair_up(std::span<Window> apples, std::span<const Window> ours) {
  constexpr double printed_to = 1e-5;
  std::vector<Stretch> pairs;
  for (Window& report : apples) {
    const auto same_second = std::ranges::equal_range(ours, report.end, {}, &Window::end);
    const auto twin = std::ranges::find_if(
        same_second, [&](const Window& window) { return std::abs(window.seconds - report.seconds) < printed_to; });
    if (twin == same_second.end())
      continue;
    pairs.push_back({.apples = {&report, 1}, .ours = {twin, 1}, .paired = true});
    ours = {twin + 1, ours.end()};
  }
  return pairs;
}

} // namespace

std::vector<Stretch> align(std::span<Window> apples, std::span<Window> ours) {
  if (ours.empty())
    return {};
  std::ranges::stable_sort(ours, {}, &Window::end); // the wall clock may have been set back
  double our_uncertainty = 0;
  if (std::ranges::all_of(ours, [](const Window& window) { return window.end == std::floor(window.end); })) {
    if (std::vector<Stretch> pairs = pair_up(apples, ours); !pairs.empty())
      return pairs;
    our_uncertainty = std::ranges::max(place(ours), {}, &Run::uncertainty).uncertainty;
    std::ranges::stable_sort(ours, {}, &Window::end);
  }

  std::vector<Stretch> stretches;
  for (const auto& [reports, uncertainty] : place(apples)) {
    const double offset = uncertainty + our_uncertainty;
    const auto first = std::ranges::lower_bound(reports, ours.front().start() - offset, {}, &Window::start);
    const auto last = std::ranges::upper_bound(reports, ours.back().end + offset, {}, &Window::end);
    if (first < last)
      stretches.push_back({.apples = {first, last}, .ours = ours, .offset = offset});
  }
  return stretches;
}

} // namespace ioreport::comparison
