#include "cli/ioreport/display/rows.h"

#include "cli/common/json_row.h"
#include "support/escape.h"

#include <cmath>
#include <format>

namespace ioreport::display {
namespace {

template <typename T>
Cell cell(const std::optional<T>& value) {
  return value ? Cell(*value) : Cell();
}
Cell text(std::string_view value) { return value.empty() ? Cell() : Cell(std::string(value)); }

Row start_row(const Figures& figures) { return {{"time", iso_time(figures.unix_ns)}, {"seconds", figures.seconds}}; }

void add_names(Row& row, const ChannelNames& names) {
  row.insert(row.end(), {{"group", text(names.group)}, {"subgroup", text(names.subgroup)}, {"name", names.name}});
}

/// Each power is followed by its status, and by the time that it is an average of.
void add_power_details(Row& row, std::string key, const Power& power) {
  key.pop_back(); // the "w" of its unit
  row.emplace_back(key + "status", std::string(power && power.partial    ? "partial"
                                               : power && power.estimate ? "estimate"
                                                                         : to_string(power.status)));
  row.emplace_back(key + "source", text(power.source));
  row.emplace_back(key + "seconds", power ? Cell(power.counted_seconds) : Cell());
}

Row series_row(const Summary& summary, const Series& series) {
  const auto if_known = [&](double value) { return series.is_known() ? Cell(value) : Cell(); };
  return {{"metric", series.key},
          {"mean", cell(series.mean.value())},
          {"min", if_known(series.min)},
          {"max", if_known(series.max)},
          {"joules", cell(series.joules)},
          {"seconds", series.mean.weight},
          {"status", std::string(!series.is_known()                           ? to_string(series.why_unknown)
                                 : summary.has_gaps(series) || series.partial ? "partial"
                                 : series.estimate                            ? "estimate"
                                                                              : "known")},
          {"remarks", text(summary.remarks(series))}};
}

/// `quote` appends a text.
void append_cell(std::string& out, const Cell& value, std::string_view unknown, auto quote) {
  if (const auto* words = std::get_if<std::string>(&value))
    quote(out, *words);
  else if (const auto* whole = std::get_if<std::int64_t>(&value))
    out += std::to_string(*whole);
  else if (const auto* real = std::get_if<double>(&value); real != nullptr && std::isfinite(*real))
    out += std::format("{:.9g}", *real);
  else
    out += unknown;
}

} // namespace

Row channel_row(const Channel& channel) {
  const ChannelNames names(channel);
  Row row;
  add_names(row, names);
  row.insert(row.end(), {{"format", std::string(format_name(channel.type.format))},
                         {"unit", text(names.unit)},
                         {"elements", std::int64_t{channel.type.element_count}},
                         {"driver", text(channel.driver_name)},
                         {"driver_id", std::format("{:#x}", channel.key.driver_id)},
                         {"channel_id", std::format("{:#x}", channel.key.channel_id)}});
  return row;
}

Row figures_row(const Figures& figures, bool with_cores) {
  std::vector<Metric> metrics;
  list_metrics(figures, metrics);
  Row row = start_row(figures);
  row.emplace_back("slept_seconds", figures.slept_seconds);
  row.emplace_back("thermal_pressure", text(figures.thermal_level.transform(thermal_pressure_name).value_or("")));
  std::string unknown;
  for (const Metric& metric : metrics) {
    if (metric.scope == Scope::core && !with_cores)
      continue;
    row.emplace_back(metric.key(), cell(metric.value.value()));
    if (metric.power != nullptr && metric.scope == Scope::block)
      add_power_details(row, metric.key(), *metric.power);
    else if (!metric.value && metric.value.status() != Status::missing)
      unknown += std::format("{}{}={}", unknown.empty() ? "" : " ", metric.key(), to_string(metric.value.status()));
  }
  row.emplace_back("unknown", text(unknown));
  return row;
}

Row raw_row(const Figures& figures, const RawRow& raw) {
  Row row = start_row(figures);
  add_names(row, *raw.channel);
  row.insert(row.end(), {{"item", text(raw.item)},
                         {"value", cell(raw.value)},
                         {"change", cell(raw.change)},
                         {"unit", text(raw.unit)},
                         {"watts", cell(raw.watts)},
                         {"percent", cell(raw.percent)},
                         {"status", std::string(to_string(raw.status))}});
  return row;
}

std::vector<Row> report_rows(const Report& report) {
  const Summary& summary = report.summary;
  std::vector<Row> rows{{{"machine", report.title},
                         {"start", text(summary.start_unix_ns() > 0 ? iso_time(summary.start_unix_ns()) : "")},
                         {"seconds", summary.seconds()},
                         {"slept_seconds", summary.slept_seconds()},
                         {"intervals", static_cast<std::int64_t>(summary.intervals())},
                         {"thermal_pressure", text(describe_pressure(summary))}}};
  for (const Series& series : summary.series())
    rows.push_back(series_row(summary, series));
  return rows;
}

std::string json_line(const Row& row) {
  const auto quote = uncache::cli::JsonRow::append_string;
  std::string line;
  for (const auto& [key, value] : row) {
    line += line.empty() ? '{' : ',';
    quote(line, key);
    append_cell(line += ':', value, "null", quote);
  }
  return line += "}\n";
}

std::string csv_heading(const Row& row) {
  Row names;
  for (const auto& [key, value] : row)
    names.emplace_back(key, key);
  return csv_line(names);
}

std::string csv_line(const Row& row) {
  std::string line;
  for (const auto& [key, value] : row) {
    append_cell(line, value, "", [](std::string& out, std::string_view words) { out += uncache::for_csv(words); });
    line += ',';
  }
  line.back() = '\n';
  return line;
}

} // namespace ioreport::display
