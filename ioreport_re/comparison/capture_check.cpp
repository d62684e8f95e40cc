#include "ioreport_re/comparison/capture_check.h"

#include "ioreport_re/comparison/field_check.h"
#include "ioreport_re/power/layout.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/power/topology.h"
#include "support/error.h"

#include <algorithm>
#include <ranges>

namespace ioreport::comparison {
namespace {

using enum Check::Verdict;
using uncache::Error;

void require_same_model(const Machine& apples, const Machine& ours) {
  const auto apples_model = apples.sysctl_text("hw.model");
  const auto our_model = ours.sysctl_text("hw.model");
  if (apples_model && our_model && apples_model != our_model)
    throw Error("the output is from a {}, but the recording is from a {}", *apples_model, *our_model);
}

/// Our intervals from a little before Apple's first report until a little after its last.
std::vector<Window> our_windows(Source& recording, const Model& model, Snapshot before, std::span<const Window> apples,
                                FieldTable& table) {
  constexpr double margin = 5;
  const double from = std::ranges::min(apples | std::views::transform(&Window::start)) - margin;
  const double to = std::ranges::max(apples | std::views::transform(&Window::end)) + margin;
  const auto time = [](const Snapshot& snapshot) { return static_cast<double>(snapshot.unix_ns) / 1e9; };
  std::vector<Window> windows;
  for (Snapshot after; recording.read(after); std::swap(before, after))
    if (time(after) >= from && time(before) <= to && after.ticks > before.ticks)
      windows.push_back(table.window_of(model.measure(before, after)));
  return windows;
}

bool lists(std::span<const Window> windows, std::size_t field) {
  return std::ranges::any_of(windows, [&](const Window& window) { return window[field].listed; });
}

/// A difference is no failure of ours where Apple's program is known to be wrong.
void excuse_apples_faults(std::span<Check> checks, const Machine& machine, const Layout& layout) {
  const auto excuse = [&](const std::string& name, std::string_view fault) {
    const auto check = std::ranges::find(checks, name, &Check::name);
    if (check != checks.end() && check->verdict == failed && check->numbers)
      *check = {name, skipped, std::string(fault), check->numbers};
  };
  if (layout.hardware_counts && !layout.hardware_counts_idle)
    for (const Layout::Cluster& cluster : layout.clusters)
      excuse(cluster.name + " active residency", "on this chip Apple's program divides by another channel's total");

  const auto ane = std::ranges::find(checks, "ANE power", &Check::name);
  if (ane != checks.end() && ane->numbers && ane->numbers->apples == 0 && ane->verdict != passed &&
      !find_topology(machine, ChannelIndex(machine)).dies.empty())
    for (const char* name : {"ANE power", "Combined power"})
      excuse(name, "Apple's program leaves out the ANE on chips with two dies");
}

std::vector<Check> check_fields(std::span<const Field> fields, std::span<const Stretch> stretches,
                                std::span<const Window> apples, std::span<const Window> ours) {
  const auto numbers = std::views::iota(0UZ, fields.size());
  const bool has_processor = std::ranges::any_of(numbers, [&](std::size_t number) {
    return fields[number].block != Field::Block::other && lists(apples, number);
  });
  std::vector<Check> checks;
  for (const std::size_t number : numbers) {
    const Field& field = fields[number];
    const std::string_view block = field.block == Field::Block::cluster ? "cluster" : "core";
    if (!lists(ours, number))
      checks.push_back({field.name, failed, std::format("this {} is missing from ours", block)});
    else if (!lists(apples, number) && has_processor)
      checks.push_back({field.name, failed, std::format("this {} is missing from Apple's output", block)});
    else if (std::optional<Check> check = check_field(field, number, stretches))
      checks.push_back(std::move(*check));
    else if (std::ranges::any_of(ours,
                                 [&](const Window& window) { return window[number].figure.status() == Status::known; }))
      checks.push_back({field.name, skipped, "Apple's output has no value"});
  }
  return checks;
}

} // namespace

CaptureComparison compare_capture(powermetrics::Capture& capture, Source& recording) {
  require_same_model(capture.machine(), recording.machine());
  FieldTable table;
  Snapshot first;
  if (!recording.read(first))
    throw Error("the recording holds no samples");
  const Model model(recording.machine(), first);
  std::ignore = table.window_of(model.measure(first)); // so that clusters have our names, and fields our order

  std::vector<Window> apples;
  while (const std::optional<Figures> figures = capture.next())
    apples.push_back(table.window_of(*figures));
  std::vector<Window> ours = our_windows(recording, model, std::move(first), apples, table);
  const std::vector<Stretch> stretches = align(apples, ours);
  if (stretches.empty())
    throw Error("the recording covers none of the reports of powermetrics: they must be of the same time");

  CaptureComparison result{.checks = check_fields(table.fields(), stretches, apples, ours)};
  excuse_apples_faults(result.checks, recording.machine(), model.layout());
  for (const Stretch& stretch : stretches) {
    result.reports += stretch.apples.size();
    result.seconds += stretch.apples.back().end - stretch.apples.front().start();
    result.offset = std::max(result.offset, stretch.offset);
  }
  return result;
}

} // namespace ioreport::comparison
