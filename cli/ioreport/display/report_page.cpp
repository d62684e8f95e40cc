#include "cli/ioreport/display/report_page.h"

#include "cli/ioreport/display/charts.h"
#include "support/escape.h"

#include <format>

namespace ioreport::display {
namespace {

using uncache::for_markup;

constexpr std::string_view head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --text: #1c2128; --faint: #626b76; --rule: #e3e6ea }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1216; --card: #181c22; --text: #e6e9ed; --faint: #98a1ac; --rule: #2a3039 }
}
body { max-width: 1040px; margin: 0 auto; padding: 24px 16px; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 24px } h2 { margin: 0 0 4px; font-size: 16px }
p, dt, small, th, .remark { color: var(--faint) } p { margin: 4px 0 } small { font-size: 13px; font-weight: 400 }
section, dl div { padding: 14px 18px; background: var(--card); border: 1px solid var(--rule); border-radius: 10px }
section { margin: 14px 0; overflow-x: auto }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 14px; margin: 18px 0 0 }
dt { font-size: 13px } dd { margin: 0; font-size: 26px; font-weight: 600 } dd small { display: block }
ul { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 0 0 6px; padding: 0; list-style: none; font-size: 13px }
li::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px;
  background: var(--ink) }
output { font-weight: 600 }
svg { display: block; min-width: 640px } text { fill: var(--faint); font-size: 11px }
.grid { stroke: var(--rule) } .line { fill: none; stroke: var(--ink); stroke-width: 1.6; stroke-linejoin: round }
.heat { stroke: var(--ink); stroke-width: 12 } .plot { fill: transparent }
.cursor { fill: var(--faint); opacity: .25; pointer-events: none }
.c0 { --ink: #2f81f7 } .c1 { --ink: #22a559 } .c2 { --ink: #a371f7 } .c3 { --ink: #f0883e }
.c4 { --ink: #e5534b } .c5 { --ink: #1fb5bd } .c6 { --ink: #d4a72c } .c7 { --ink: var(--faint) }
table { width: 100%; border-collapse: collapse; font-size: 14px }
th, td { padding: 4px 10px; text-align: right; white-space: nowrap } td { border-top: 1px solid var(--rule) }
th:first-child, td:first-child, .remark { text-align: left } .remark { padding-left: 28px; white-space: normal }
</style>
)";

// Shows the values under the pointer in each legend.
constexpr std::string_view script = R"(
for (const plot of document.querySelectorAll(".plot")) {
  const section = plot.closest("section"), cursor = section.querySelector(".cursor");
  const outputs = [...section.querySelectorAll("output")].map(node => [node, node.dataset.values.split(",")]);
  const scale = plot.width.baseVal.value / ends.at(-1);
  plot.onpointermove = event => {
    const box = plot.getBoundingClientRect(), time = (event.clientX - box.left) / box.width * ends.at(-1);
    const step = ends.findLastIndex(end => end < Math.min(time, ends.at(-1))) + 1, start = ends[step - 1] ?? 0;
    cursor.setAttribute("x", plot.x.baseVal.value + start * scale);
    cursor.setAttribute("width", (ends[step] - start) * scale);
    for (const [node, values] of outputs) node.value = values[step] ? `${values[step]} ${node.dataset.unit}` : "unknown";
  };
  plot.onpointerleave = () => {
    cursor.setAttribute("width", 0);
    for (const [node] of outputs) node.value = "";
  };
}
)";

std::string tiles(const Summary& summary, const std::vector<Series>& all) {
  std::string html;
  const auto tile = [&](std::string_view name, Kind kind, std::string_view label, auto value) {
    if (const Series* series = find_series(all, kind, label); series != nullptr && series->is_known())
      html += std::format("<div><dt>{}</dt><dd>{}<small>{}</small></dd></div>", name, value(*series),
                          for_markup(summary.remarks(*series)));
  };
  const auto mean = [](const Series& series) { return quantity(*series.mean.value(), series.kind); };
  const auto max = [](const Series& series) { return quantity(series.max, series.kind); };
  tile("Energy", Kind::power, subject::combined, [](const Series& series) { return energy(*series.joules); });
  tile("Mean power", Kind::power, subject::combined, mean);
  tile("Peak power", Kind::power, subject::combined, max);
  tile("Mean CPU load", Kind::load, subject::cpu, mean);
  tile("Hottest CPU sensor", Kind::hottest, subject::cpu, max);
  return std::format("<dl>{}</dl>\n", html);
}

std::string charts(const Summary& summary, const std::vector<Series>& all) {
  std::string html;
  const auto chart = [&](std::string_view title, std::string_view hint, auto draw, Kind kind, auto wanted) {
    std::vector<const Series*> lines;
    for (const Series& series : all)
      if (series.kind == kind && series.is_known() && wanted(series))
        lines.push_back(&series);
    if (!lines.empty())
      html += std::format("<section><h2>{} <small>{}</small></h2>{}</section>\n", title, hint,
                          draw(lines, summary.step_ends()));
  };
  const auto is_machine = [](const Series& one) {
    return one.label == subject::system || one.label == subject::battery;
  };
  const auto is_chip = [&](const Series& one) {
    return one.scope == Scope::block && !is_machine(one) && one.label != subject::combined;
  };
  const auto is_unit = [](const Series& one) { return one.scope == Scope::cluster || one.label == subject::gpu; };
  const auto is_core = [](const Series& one) { return one.scope == Scope::core; };
  const auto any = [](const Series&) { return true; };
  chart("Power of the chip", "by Apple's energy model", line_chart, Kind::power, is_chip);
  chart("Power of the whole machine", "an electrical reading", line_chart, Kind::power, is_machine);
  chart("Load", "the share of time that the cores were active", line_chart, Kind::load, is_unit);
  chart("Load of each core", "from pale at 0% to solid at 100%", heat_map, Kind::load, is_core);
  chart("Frequency", "while active", line_chart, Kind::frequency, is_unit);
  chart("Temperature", "the mean of each block's sensors", line_chart, Kind::temperature, any);
  chart("Battery", "", line_chart, Kind::charge, any);
  return html;
}

/// The last column holds remarks.
std::string table(const Table& rows) {
  if (rows.size() < 2)
    return "";
  std::string html;
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += std::format("<{0}{1}>{2}</{0}>", &row == &rows.front() ? "th" : "td",
                          &cell == &row.back() ? R"( class="remark")" : "", for_markup(cell));
    html += "</tr>\n";
  }
  return std::format("<section><table>\n{}</table></section>\n", html);
}

} // namespace

std::string report_page(const Report& report) {
  const Summary& summary = report.summary;
  const std::vector<Series> all = summary.series();
  std::string page = std::format("{0}<title>ioreport: {1}</title>\n<h1>{1}</h1>\n<p>{2}</p>\n", head,
                                 for_markup(report.title), describe_period(report));
  if (const std::string pressure = describe_pressure(summary); !pressure.empty())
    page += std::format("<p>Thermal pressure: {}</p>\n", pressure);
  page += tiles(summary, all) + charts(summary, all) + table(power_table(summary)) + table(activity_table(summary));
  for (const std::string& note : report.notes)
    page += std::format("<p>Note: {}</p>\n", for_markup(note));
  return std::format("{}<p>{}</p>\n<script>\nconst ends = {::.7g};{}</script>\n</html>\n", page, model_disclaimer,
                     summary.step_ends(), script);
}

} // namespace ioreport::display
