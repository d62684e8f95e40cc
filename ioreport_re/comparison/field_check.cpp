#include "ioreport_re/comparison/field_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace ioreport::comparison {
namespace {

using enum Check::Verdict;

/// What two samplers may differ by over the same time: a share of the value, and a little in the field's unit.
constexpr double relative_tolerance = 0.02;
struct Scale {
  std::string_view unit;
  double least_tolerance;
};
constexpr auto scales = std::to_array<Scale>({{"mW", 1}, {"MHz", 1}, {"%", 0.1}}); // by Field::Kind

/// The windows that reach into a span of time, and `margin` more on each side.
std::span<const Window> reaching(std::span<const Window> windows, double from, double to, std::ptrdiff_t margin = 0) {
  const auto index = [&](double time) {
    return std::ranges::upper_bound(windows, time, {}, &Window::end) - windows.begin();
  };
  return {windows.begin() + std::max(index(from) - margin, 0Z),
          windows.begin() + std::min(index(to) + 1 + margin, std::ssize(windows))};
}

struct Average {
  double sum = 0;
  double weight = 0; ///< in seconds
  Status status = Status::missing;

  [[nodiscard]] double value() const { return weight > 0 ? sum / weight : 0; }
};

Average average(std::span<const Window> windows, std::size_t field, double from, double to) {
  Average result;
  for (const Window& window : reaching(windows, from, to)) {
    const double overlap = std::min(window.end, to) - std::max(window.start(), from);
    const Window::Value value = window[field];
    if (overlap > 0 && result.status != Status::known)
      result.status = value.figure.status();
    if (overlap > 0 && value.figure) {
      result.sum += *value.figure * value.weight * overlap;
      result.weight += value.weight * overlap;
    }
  }
  return result;
}

/// How far our mean could move if the span were `offset` earlier or later, and if the intervals that its two ends
/// cut were not steady. Both depend on how much the value varies near those ends.
double offset_tolerance(const Stretch& stretch, std::size_t field, double from, double to, const Average& ours) {
  if (stretch.paired)
    return 0;
  double least = 0;
  double most = 0;
  double longest = 0;
  for (const double edge : {from, to}) {
    for (const Window& window : reaching(stretch.ours, edge - stretch.offset, edge + stretch.offset, 1)) {
      const Window::Value value = window[field];
      const double pull = value.figure ? value.weight * (*value.figure - ours.value()) : 0;
      least = std::min(least, pull);
      most = std::max(most, pull);
      longest = std::max(longest, window.seconds);
    }
  }
  if (to - from < 2 * longest) // what happens within one interval of ours is hidden from us
    return HUGE_VAL;
  return (stretch.offset + longest / 2) * (most - least) / ours.weight;
}

std::string describe_difference(double ours, double apples) {
  const double ratio = std::max(ours, apples) / std::min(ours, apples);
  for (const double factor : {1e3, 1e6})
    if (ratio > factor * 0.8 && ratio < factor * 1.25)
      return std::format("they differ by a factor of {:.0f}, so one has the wrong unit", factor);
  if (ours == 0 || apples == 0)
    return std::format("only {} is 0", ours == 0 ? "ours" : "Apple's");
  return std::format("Apple's is {:.1f}% {}", std::abs(apples / ours - 1) * 100, apples > ours ? "higher" : "lower");
}

/// `reports` all have a value.
Check check_span(const Field& field, std::size_t number, const Stretch& stretch, std::span<const Window> reports) {
  const double from = reports.front().start();
  const double to = reports.back().end;
  const Average apples = average(reports, number, from, to);
  const Average ours = average(stretch.ours, number, from, to);
  if (ours.status != Status::known)
    return {field.name, failed, std::format("Apple's output has it, but ours is {}", to_string(ours.status))};
  if (!stretch.paired && std::min(ours.weight, apples.weight) < (to - from) / 200)
    return {field.name, skipped, "it hardly ran"};

  const auto [unit, least] = scales.at(std::to_underlying(field.kind));
  // Apple's program drops the fraction of a millijoule from each report.
  const double truncation = field.kind == Field::Kind::power ? static_cast<double>(reports.size()) / (to - from) : 0;
  const double base = relative_tolerance * ours.value() + least + truncation;
  const double drift = offset_tolerance(stretch, number, from, to, ours);
  if (std::isinf(drift))
    return {field.name, skipped, "the reports are too short for the recording's interval"};
  const Check::Numbers numbers{ours.value(), apples.value(), base + drift, unit};
  if (std::abs(numbers.ours - numbers.apples) > numbers.tolerance)
    return {field.name, failed, describe_difference(numbers.ours, numbers.apples), numbers};
  if (drift > std::max(base, numbers.ours / 2))
    return {field.name, skipped, "it varied too much where the windows may not line up", numbers};
  return {field.name, passed, "", numbers};
}

auto severity(const Check& check) {
  const Check::Numbers numbers = check.numbers.value_or(Check::Numbers{.tolerance = 1});
  return std::tuple(check.verdict, std::abs(numbers.ours - numbers.apples) / numbers.tolerance, numbers.ours);
}

} // namespace

std::optional<Check> check_field(const Field& field, std::size_t number, std::span<const Stretch> stretches) {
  const auto has_value = [&](const Window& window) { return window[number].figure.status() == Status::known; };
  const auto alike = [&](const Window& a, const Window& b) { return has_value(a) == has_value(b); };
  std::optional<Check> worst;
  for (const Stretch& stretch : stretches) {
    for (const auto reports : stretch.apples | std::views::chunk_by(alike)) {
      if (!has_value(reports.front()))
        continue;
      Check check = check_span(field, number, stretch, reports);
      if (!worst || severity(check) > severity(*worst))
        worst = std::move(check);
    }
  }
  return worst;
}

} // namespace ioreport::comparison
