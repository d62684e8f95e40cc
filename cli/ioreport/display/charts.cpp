#include "cli/ioreport/display/charts.h"

#include "cli/ioreport/display/words.h"
#include "support/escape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace ioreport::display {
namespace {

using uncache::for_markup;

constexpr double left = 64;
constexpr double plot_width = 920;
constexpr double top = 8;
constexpr double margin_right = 16;
constexpr double axis_height = 26;
constexpr std::size_t colours = 8;

double x_of(double seconds, std::span<const double> step_ends) {
  return left + plot_width * seconds / step_ends.back();
}
double start_of(std::size_t step, std::span<const double> step_ends) { return step == 0 ? 0 : step_ends[step - 1]; }

std::optional<double> value_at(const Series& series, std::size_t step) {
  return step < series.timeline.size() ? series.timeline[step].value() : std::nullopt;
}

/// The blocks of the chip keep their colours from chart to chart.
std::size_t colour_of(const Series& series, std::size_t position) {
  constexpr std::array fixed{subject::cpu, subject::gpu, subject::ane, subject::dram, subject::system};
  if (series.scope == Scope::cluster)
    return std::array<std::size_t, 6>{5, 0, 2, 3, 6, 4}[position % 6];
  const auto* found = std::ranges::find(fixed, series.label);
  return found != fixed.end() ? found - fixed.begin() : series.label == subject::combined ? colours - 1 : 5;
}

std::string time_axis(double bottom, std::span<const double> step_ends) {
  const double total = step_ends.back();
  const auto [unit, name] = total > 3 * 3600 ? std::pair(3600.0, "h")
                            : total > 300    ? std::pair(60.0, "min")
                                             : std::pair(1.0, "s");
  const double spacing = round_up(total / unit / 12);
  std::string svg;
  for (int tick = 0; tick * spacing * unit <= total; ++tick)
    svg += std::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} {}</text>)",
                       x_of(tick * spacing * unit, step_ends), bottom + 18, tick * spacing, name);
  return svg;
}

std::string frame(double plot_height, std::string_view content, std::span<const double> step_ends) {
  return std::format(R"(<svg viewBox="0 0 {} {}" role="img">{}{}</svg>)", left + plot_width + margin_right,
                     top + plot_height + axis_height, content, time_axis(top + plot_height, step_ends));
}

struct Scale {
  double height;
  double max;

  [[nodiscard]] double y_of(double value) const { return top + height * (1 - std::clamp(value / max, 0.0, 1.0)); }
};

std::string grid(Scale scale, std::string_view unit) {
  constexpr int bands = 4;
  std::string svg;
  for (int line = 0; line <= bands; ++line) {
    const double value = scale.max * line / bands;
    svg +=
        std::format(R"(<path class="grid" d="M{} {:.1f}h{}"/><text x="{}" y="{:.1f}" text-anchor="end">{:g} {}</text>)",
                    left, scale.y_of(value), plot_width, left - 6, scale.y_of(value) + 4, value, unit);
  }
  return svg;
}

std::string stepped_line(const Series& series, Scale scale, std::span<const double> step_ends) {
  std::string path;
  bool joined = false;
  for (std::size_t step = 0; step < step_ends.size(); ++step) {
    const std::optional<double> value = value_at(series, step);
    if (value)
      path += std::format("{}{:.1f}H{:.1f}",
                          joined ? "V" : std::format("M{:.1f} ", x_of(start_of(step, step_ends), step_ends)),
                          scale.y_of(*value), x_of(step_ends[step], step_ends));
    joined = value.has_value();
  }
  return path;
}

/// Holds the values that the page's script shows under the pointer.
std::string legend_entry(const Series& series, std::size_t colour, std::size_t steps) {
  std::string values;
  for (std::size_t step = 0; step < steps; ++step)
    if (const std::optional<double> value = value_at(series, step))
      values += std::format("{:.{}f},", *value, style_of(series.kind).decimals);
    else
      values += ',';
  return std::format(R"(<li class="c{}">{} <output data-unit="{}" data-values="{}"></output></li>)", colour,
                     for_markup(series.label), style_of(series.kind).unit, values);
}

} // namespace

std::string line_chart(std::span<const Series* const> lines, std::span<const double> step_ends) {
  double highest = 0;
  for (const Series* series : lines)
    for (const WeightedMean& step : series->timeline)
      highest = std::max(highest, step.value().value_or(0));
  const std::string_view unit = style_of(lines.front()->kind).unit;
  const Scale scale{.height = 180, .max = unit == "%" ? 100 : round_up(highest)};

  std::string legend;
  std::string svg = grid(scale, unit);
  for (std::size_t position = 0; position < lines.size(); ++position) {
    const std::size_t colour = colour_of(*lines[position], position);
    legend += legend_entry(*lines[position], colour, step_ends.size());
    svg += std::format(R"(<path class="line c{}" d="{}"/>)", colour, stepped_line(*lines[position], scale, step_ends));
  }
  svg += std::format(
      R"(<rect class="plot" x="{0}" y="{1}" width="{2}" height="{3}"/><rect class="cursor" y="{1}" height="{3}"/>)",
      left, top, plot_width, scale.height);
  return std::format("<ul>{}</ul>{}", legend, frame(scale.height, svg, step_ends));
}

std::string heat_map(std::span<const Series* const> strips, std::span<const double> step_ends) {
  constexpr double pitch = 14;
  constexpr int shades = 10;
  std::array<std::string, shades + 1> paths;
  std::string svg;
  for (double y = top + pitch / 2; const Series* series : strips) {
    svg +=
        std::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", left - 6, y + 4, for_markup(series->label));
    for (std::size_t step = 0; step < step_ends.size(); ++step)
      if (const std::optional<double> value = value_at(*series, step); value >= 0)
        paths[std::lround(std::min(*value, 100.0) * shades / 100)] += std::format(
            "M{:.1f} {}H{:.1f}", x_of(start_of(step, step_ends), step_ends), y, x_of(step_ends[step], step_ends));
    y += pitch;
  }
  for (int shade = 0; shade <= shades; ++shade)
    svg +=
        std::format(R"(<path class="heat c0" opacity="{:.2f}" d="{}"/>)", 0.06 + 0.94 * shade / shades, paths[shade]);
  return frame(pitch * static_cast<double>(strips.size()), svg, step_ends);
}

} // namespace ioreport::display
