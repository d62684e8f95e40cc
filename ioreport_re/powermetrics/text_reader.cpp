#include "ioreport_re/powermetrics/text_reader.h"

#include "ioreport_re/power/decimal.h"
#include "support/error.h"

#include <algorithm>
#include <array>

namespace ioreport::powermetrics {
namespace {

using uncache::Error;

/// Removes spaces, and then `word` if that is next.
bool skip(std::string_view& text, std::string_view word) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const bool found = text.starts_with(word);
  text.remove_prefix(found ? word.size() : 0);
  return found;
}

/// "CPU Power: 489 mW".
struct Line {
  std::string_view label;
  std::string_view value;

  /// Nothing for the "nan" and "inf" that Apple's program prints at times.
  std::optional<double> take(std::string_view unit) {
    const std::string_view whole = value;
    if (skip(value, "nan") || skip(value, "-nan") || skip(value, "inf"))
      return std::nullopt;
    const std::optional<double> number = take_decimal(value);
    if (!number || !skip(value, unit))
      throw Error("{} is \"{}\", not a number with the unit {}", label.substr(0, 60), whole.substr(0, 30), unit);
    return number;
  }

  Figure take_figure(std::string_view unit, double per_one = 1) {
    const std::optional<double> number = take(unit);
    return number ? Figure(*number / per_one) : Figure();
  }

  Power take_power(const Figures& figures) {
    const std::optional<double> milliwatts = take("mW");
    return milliwatts ? captured_power(*milliwatts, figures) : Power();
  }
};

std::optional<Line> split_line(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos)
    return std::nullopt;
  Line parts{line.substr(0, colon), line.substr(colon + 1)};
  skip(parts.value, "");
  return parts;
}

/// "(600 MHz: 2.3% 972 MHz:  14%)". Empty if the list is cut short, as a narrow terminal leaves it.
std::vector<CapturedStep> read_steps(std::string_view text, const Figures& figures) {
  std::vector<CapturedStep> steps;
  for (skip(text, "("); !skip(text, ")");) {
    const std::optional<double> mhz = take_decimal(text);
    const std::optional<double> percent = skip(text, "MHz:") ? take_decimal(text) : std::nullopt;
    if (!mhz || !percent || !skip(text, "%"))
      return {};
    steps.push_back({*mhz, *percent / 100 * static_cast<double>(figures.ticks)});
  }
  return steps;
}

bool is_residency(std::string_view what) { return what.ends_with("frequency") || what.ends_with("residency"); }

/// `what` is the label without the block's name.
void read_residency(std::string_view what, Line line, Residency& residency, const Figures& figures,
                    CaptureStore& store) {
  if (!skip(what, "HW"))
    skip(what, "SW");
  skip(what, "");
  if (what == "frequency" || what == "active frequency") {
    residency.mhz = line.take_figure("MHz");
  } else if (what == "active residency") {
    // Rounding can take Apple's cluster figure just below 0.
    residency.active = skip(line.value, "-") ? Figure() : line.take_figure("%", 100);
    set_steps(residency, read_steps(line.value, figures), figures, store);
  } else if (what == "idle residency") {
    residency.idle = line.take_figure("%", 100);
  } else if (what == "down residency") {
    residency.down = line.take_figure("%", 100);
  }
}

void read_cluster_line(std::string_view name, std::string_view what, Line line, Figures& figures, CaptureStore& store) {
  ClusterFigures& cluster = cluster_named(name, figures, store);
  cluster.hardware_counted |= what.starts_with("HW");
  if (what == "Power")
    cluster.power = line.take_power(figures);
  else
    read_residency(what, line, cluster.residency, figures, store);
}

constexpr auto powers = std::to_array<std::pair<std::string_view, Power Figures::*>>({
    {"CPU Power", &Figures::cpu_power},
    {"Clusters Total Power", &Figures::cpu_power}, // macOS 11
    {"GPU Power", &Figures::gpu_power},
    {"ANE Power", &Figures::ane_power},
    {"DRAM Power", &Figures::dram_power},
    {"Combined Power (CPU + GPU + ANE)", &Figures::combined_power},
});

/// "-0700", in seconds.
std::optional<std::int32_t> take_utc_offset(std::string_view& text) {
  const bool west = skip(text, "-");
  const std::optional<double> digits = west || skip(text, "+") ? take_decimal(text) : std::nullopt;
  if (!digits || *digits > 2400)
    return std::nullopt;
  const auto hhmm = static_cast<std::int32_t>(*digits);
  return (hhmm / 100 * 3600 + hhmm % 100 * 60) * (west ? -1 : 1);
}

} // namespace

void read_header_line(std::string_view line, CaptureStore& store) {
  for (const auto& [label, sysctl] : {std::pair{"Machine model:", "hw.model"}, {"OS version:", "kern.osversion"}}) {
    std::string_view value = line.substr(std::min(line.find(label), line.size())); // sudo's prompt may precede it
    if (skip(value, label) && skip(value, ""))
      store.machine.sysctls[sysctl] = std::string(value);
  }
}

std::optional<CapturedReport> read_heading(std::string_view line, CaptureStore& store) {
  skip(line, "^C"); // as the terminal echoes the interrupt that brings the summary
  if (!skip(line, "***"))
    return std::nullopt;
  const bool is_summary = skip(line, "Summary");
  if (!(is_summary || skip(line, "Sampled") || skip(line, "Lifetime")) || !skip(line, "system activity"))
    return std::nullopt;
  const auto local_time = skip(line, "(") ? take_time(line, "%a %b %d %T %Y") : std::nullopt;
  const auto utc_offset = take_utc_offset(line);
  const auto milliseconds = skip(line, ")") && skip(line, "(") ? take_decimal(line) : std::nullopt;
  if (!local_time || !utc_offset || !milliseconds || !skip(line, "ms elapsed"))
    throw Error("the heading's date and length are not like \"(Mon Mar  1 10:44:49 2021 -0800) (1004.80ms elapsed)\"");
  store.machine.utc_offset_s = *utc_offset;
  return start_report(is_summary, *local_time - *utc_offset, *milliseconds * 1e6);
}

void read_report_line(std::string_view text, Figures& figures, CaptureStore& store) {
  std::optional<Line> line = split_line(text);
  if (!line)
    return;
  const std::string_view block = line->label.substr(0, line->label.find(' '));
  std::string_view what = line->label.substr(block.size());
  skip(what, "");

  if (const auto power = std::ranges::find(powers, line->label, [](auto entry) { return entry.first; });
      power != powers.end()) {
    figures.*power->second = line->take_power(figures);
  } else if (block.ends_with("Cluster") && (is_residency(what) || what == "Power")) {
    read_cluster_line(block, what, *line, figures, store);
  } else if (block == "GPU") {
    read_residency(what, *line, figures.gpu.residency, figures, store);
  } else if ((block == "CPU" || block == "cpu") && is_residency(what)) {
    if (const std::optional<double> cpu = take_decimal(what))
      read_residency(what, *line, core_numbered(*cpu, figures).residency, figures, store);
  } else if (line->label == "Current pressure level") {
    figures.thermal_level = thermal_level_named(line->value);
  } else if (block == "Battery" && skip(line->value, "percent_charge:")) {
    figures.battery_percent = line->take_figure("");
  }
}

} // namespace ioreport::powermetrics
