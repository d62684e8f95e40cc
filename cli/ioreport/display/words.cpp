#include "cli/ioreport/display/words.h"

#include "support/escape.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>

namespace ioreport::display {
namespace {

std::chrono::sys_seconds shifted(std::int64_t unix_ns, std::int32_t utc_offset_s) {
  return std::chrono::sys_seconds(std::chrono::seconds(unix_ns / 1'000'000'000 + utc_offset_s));
}

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

std::string quantity(Figure figure, Kind kind) {
  if (!figure)
    return std::string(to_string(figure.status()));
  const KindStyle& style = style_of(kind);
  const int decimals = kind == Kind::power && *figure > 0 && *figure < 0.1 ? 3 : style.decimals;
  return std::format("{:.{}f}{}{}", *figure, decimals, style.unit == "%" ? "" : " ", style.unit);
}

std::string energy(double joules) { return std::format("{:.{}f} J", joules, joules < 1 ? 3 : joules < 1e3 ? 2 : 0); }

std::string duration(double seconds) {
  const double whole = std::round(seconds);
  if (whole < 60)
    return std::format("{:.2f} s", seconds);
  if (whole < 3600)
    return std::format("{:.0f} min {:.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
  return std::format("{:.0f} h {:.0f} min", std::floor(whole / 3600), std::floor(std::fmod(whole, 3600) / 60));
}

std::string time_of_day(std::int64_t unix_ns, std::int32_t utc_offset_s) {
  return std::format("{:%T}", shifted(unix_ns, utc_offset_s));
}

std::string date_and_time(std::int64_t unix_ns, std::int32_t utc_offset_s) {
  const int minutes = std::abs(utc_offset_s / 60);
  return std::format("{:%F %T} {}{:02}{:02}", shifted(unix_ns, utc_offset_s), utc_offset_s < 0 ? '-' : '+',
                     minutes / 60, minutes % 60);
}

std::string iso_time(std::int64_t unix_ns) {
  using std::chrono::milliseconds;
  return std::format("{:%FT%T}Z", std::chrono::sys_time<milliseconds>(milliseconds(unix_ns / 1'000'000)));
}

double round_up(double value) {
  if (!std::isfinite(value) || value <= 0)
    return 1;
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 4, 6, 8})
    if (value <= step * decade)
      return step * decade;
  return 10 * decade;
}

std::string machine_title(const Machine& machine) {
  std::string title;
  const auto add = [&](std::string_view prefix, std::string_view sysctl) {
    const std::string_view text = machine.sysctl_text(sysctl).value_or("");
    if (!text.empty())
      title += std::format("{}{}{}", title.empty() ? "" : " · ", prefix, text);
    return !text.empty();
  };
  add("", "machdep.cpu.brand_string");
  add("", "hw.model");
  if (!add("macOS ", "kern.osproductversion"))
    add("build ", "kern.osversion");
  return title.empty() ? "Unknown machine" : title;
}

std::string align(const Table& table, std::string_view alignment) {
  constexpr std::size_t widest = 48; // a longer cell pushes its own row aside, and not every row
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : table)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], std::min(width_of(row[column]), widest));
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = uncache::for_terminal(row[column]);
      const std::string padding(widths[column] - std::min(width_of(cell), widths[column]), ' ');
      line += alignment[column] == '>' ? padding + cell : cell + padding;
      line += widths[column] == 0 ? "" : "  ";
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

} // namespace ioreport::display
