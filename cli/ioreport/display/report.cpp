#include "cli/ioreport/display/report.h"

#include "support/escape.h"

#include <algorithm>
#include <format>

namespace ioreport::display {
namespace {

std::vector<std::string> statistics(const Series& series, std::string name) {
  if (!series.is_known())
    return {std::move(name), std::string(to_string(series.why_unknown)), "", ""};
  return {std::move(name), quantity(*series.mean.value(), series.kind), quantity(series.min, series.kind),
          quantity(series.max, series.kind)};
}

std::string total_energy(const Summary& summary) {
  const std::vector<Series> all = summary.series();
  const Series* total = find_series(all, Kind::power, subject::combined);
  if (total == nullptr || !total->joules)
    return std::format("unknown ({})", to_string(total != nullptr ? total->why_unknown : Status::missing));
  return std::format("{} ({})", energy(*total->joules), summary.remarks(*total));
}

} // namespace

std::string describe_period(const Report& report) {
  const Summary& summary = report.summary;
  std::string text = std::format("{} in {} interval{}", duration(summary.seconds()), summary.intervals(),
                                 summary.intervals() == 1 ? "" : "s");
  if (summary.start_unix_ns() > 0)
    text += " from " + date_and_time(summary.start_unix_ns(), report.utc_offset_s);
  if (summary.slept_seconds() > 0)
    text += std::format(", and {} asleep, which is left out", duration(summary.slept_seconds()));
  return text;
}

std::string describe_pressure(const Summary& summary) {
  std::vector<std::pair<std::string_view, double>> levels(std::from_range, summary.thermal_pressure());
  std::ranges::stable_sort(levels, std::greater(), [](const auto& level) { return level.second; });
  std::string text;
  for (const auto& [name, seconds] : levels)
    if (seconds > 0)
      text += std::format("{}{} {:.0f}%", text.empty() ? "" : ", ", name, 100 * seconds / summary.seconds());
  return text;
}

Table power_table(const Summary& summary) {
  Table table{{"Power", "Mean", "Min", "Max", "Energy", "Source"}};
  for (const Series& series : summary.series())
    if (series.kind == Kind::power) {
      std::vector<std::string>& row = table.emplace_back(statistics(series, series.label));
      row.push_back(series.joules.transform(energy).value_or(""));
      row.push_back(summary.remarks(series));
    }
  return table;
}

Table activity_table(const Summary& summary) {
  Table table{{"Activity", "Mean", "Min", "Max", ""}};
  for (const Series& series : summary.series())
    if (series.kind != Kind::power && series.scope != Scope::core)
      table.emplace_back(statistics(series, std::format("{} {}", series.label, style_of(series.kind).noun)))
          .push_back(summary.remarks(series));
  return table;
}

std::string report_text(const Report& report) {
  std::string text = std::format("{}\n{}\n", uncache::for_terminal(report.title), describe_period(report));
  const Table power = power_table(report.summary);
  if (power.size() > 1)
    text += '\n' + align(power, "<>>>><");
  if (const Table activity = activity_table(report.summary); activity.size() > 1)
    text += '\n' + align(activity, "<>>><");
  text += '\n';
  if (const std::string pressure = describe_pressure(report.summary); !pressure.empty())
    text += std::format("Thermal pressure: {}\n", pressure);
  for (const std::string& note : report.notes)
    text += std::format("Note: {}\n", uncache::for_terminal(note));
  return power.size() > 1 ? std::format("{}{}\n", text, model_disclaimer) : text;
}

std::string energy_text(const Summary& summary) {
  const Table power = power_table(summary);
  return std::format("{}Energy: {} in {}\n", power.size() > 1 ? align(power, "<>>>><") : "", total_energy(summary),
                     duration(summary.seconds()));
}

} // namespace ioreport::display
