#include "cli/ioreport/display/dashboard.h"

#include "cli/ioreport/display/words.h"

#include <algorithm>
#include <array>
#include <format>

namespace ioreport::display {
namespace {

using Layers = std::span<const Canvas::Layer>;

constexpr std::size_t longest_history = 1000;
constexpr int narrowest_cluster = 26;

/// The highest column of those that fit, rounded up.
double top_for(Layers layers, int width) {
  double highest = 0;
  const std::size_t size = layers.front().values.size();
  for (std::size_t index = size - std::min<std::size_t>(size, width); index < size; ++index) {
    double sum = 0;
    for (const Canvas::Layer& layer : layers)
      sum += layer.values[index].value_or(0);
    highest = std::max(highest, sum);
  }
  return round_up(highest);
}

/// A graph with its scale on the left. Without a `fixed_top`, the scale follows the values. Returns the top.
double scaled_graph(Canvas& canvas, Rect place, Layers layers, Kind kind, std::optional<double> fixed_top = {}) {
  Rect axis = place.take_left(7);
  axis.take_right(1);
  const double top = fixed_top.value_or(top_for(layers, place.width));
  const std::string_view unit = style_of(kind).unit;
  Rect first = axis.take_top(1);
  Rect last = axis.take_bottom(1);
  canvas.write_right(first, std::format("{:g}{}{}", top, unit == "%" ? "" : " ", unit), Ink::faint);
  canvas.write_right(last, "0", Ink::faint);
  canvas.graph(place, layers, top);
  return top;
}

std::string whole_percent(Figure share) {
  return share ? std::format("{:.0f}%", *share * 100) : quantity(share, Kind::load);
}

std::string load_and_speed(Figure load, Figure mhz) {
  return mhz ? std::format("{} {}", whole_percent(load), quantity(mhz, Kind::frequency)) : whole_percent(load);
}

void draw_power_row(Canvas& canvas, Rect row, std::string_view name, const Power& power, Ink ink, double top) {
  Rect label = row.take_left(8);
  Rect value = row.take_left(8);
  row.take_left(1);
  canvas.write(label, name, ink);
  canvas.write_right(value, quantity(power.watts(), Kind::power), power ? Ink::bold : Ink::faint);
  if (const std::string remark = caveat(power); !remark.empty())
    canvas.write(row, remark, Ink::yellow);
  else if (power)
    canvas.meter(row, *power.watts() / top, ink);
}

void draw_core(Canvas& canvas, Rect row, const CoreFigures& core, Ink ink) {
  const Residency& residency = core.residency;
  canvas.write(row, std::format("{:>2} ", core.cpu), Ink::faint);
  if (row.width >= 26)
    canvas.write_right(row, std::format("{:>9}", residency.mhz ? quantity(residency.mhz, Kind::requested) : ""),
                       Ink::faint);
  canvas.write_right(row, std::format(" {:>4}", whole_percent(residency.active)));
  canvas.meter(row, residency.active.value().value_or(0), ink);
}

} // namespace

Dashboard::Dashboard(const Machine& machine, Figures first)
    : title_(machine_title(machine)), utc_offset_s_(machine.utc_offset_s), now_(std::move(first)) {}

void Dashboard::add(Figures figures) {
  now_ = std::move(figures);
  std::vector<Metric> metrics;
  list_metrics(now_, metrics);
  for (const Metric& metric : metrics) {
    if (metric.scope == Scope::core)
      continue;
    History& values = histories_[{metric.kind, metric.subject}];
    if (values.size() == 2 * longest_history)
      values.erase(values.begin(), values.begin() + longest_history);
    values.push_back(metric.value.value());
  }
}

std::span<const std::optional<double>> Dashboard::history(Kind kind, std::string_view subject) const {
  const auto found = histories_.find({kind, subject});
  return found == histories_.end() ? std::span<const std::optional<double>>() : found->second;
}

Canvas Dashboard::draw(int width, int height, std::string_view status, std::string_view note) const {
  Canvas canvas(width, height);
  Rect rest = canvas.area();
  draw_heading(canvas, rest.take_top(1));
  Rect footer = rest.take_bottom(1);
  canvas.write(footer, std::format(" {}  ", status), Ink::faint);
  canvas.write_right(footer, note, Ink::yellow);

  const int body = rest.height;
  const int clusters = static_cast<int>(now_.clusters.size());
  const int cluster_rows = 1 + (clusters - 1) / std::max(width / narrowest_cluster, 1);
  draw_power(canvas, rest.take_top(std::max(8, body * (cluster_rows > 1 ? 28 : 34) / 100)));
  if (clusters == 0 || body >= 18)
    draw_others(canvas, rest.take_bottom(clusters == 0 ? rest.height : std::max(4, body * 24 / 100)));
  if (clusters > 0)
    draw_clusters(canvas, rest, (clusters + cluster_rows - 1) / cluster_rows);
  return canvas;
}

void Dashboard::draw_heading(Canvas& canvas, Rect place) const {
  canvas.write_right(place, std::format("  {} ", time_of_day(now_.unix_ns, utc_offset_s_)));
  if (const std::optional<std::uint64_t> level = now_.thermal_level) {
    canvas.write_right(place, thermal_pressure_name(*level),
                       level == 0   ? Ink::green
                       : level == 1 ? Ink::yellow
                                    : Ink::red);
    canvas.write_right(place, place.width >= 80 ? " thermal pressure " : " thermal ", Ink::faint);
  }
  canvas.write(place, " " + title_, Ink::bold);
}

void Dashboard::draw_power(Canvas& canvas, Rect place) const {
  const Power& total = now_.combined_power;
  Rect inside = canvas.panel(
      place, "Power", Ink::bold,
      std::format("{} {}", total ? total.source : subject::combined, quantity(total.watts(), Kind::power)));
  Rect legend = inside.take_right(inside.width < 50 ? inside.width : std::clamp(inside.width / 3, 30, 38));
  inside.take_right(2);
  const std::array<Canvas::Layer, 3> layers{{{history(Kind::power, subject::cpu), Ink::blue},
                                             {history(Kind::power, subject::gpu), Ink::green},
                                             {history(Kind::power, subject::ane), Ink::violet}}};
  const double top = scaled_graph(canvas, inside, layers, Kind::power);
  draw_power_row(canvas, legend.take_top(1), subject::cpu, now_.cpu_power, Ink::blue, top);
  draw_power_row(canvas, legend.take_top(1), subject::gpu, now_.gpu_power, Ink::green, top);
  draw_power_row(canvas, legend.take_top(1), subject::ane, now_.ane_power, Ink::violet, top);
  draw_power_row(canvas, legend.take_top(1), subject::dram, now_.dram_power, Ink::orange, top);

  if (now_.cpu_power) {
    Rect row = legend.take_bottom(1);
    canvas.write(row, std::format("CPU source: {}", now_.cpu_power.source), Ink::faint);
  }
  if (now_.battery_percent) {
    Rect row = legend.take_bottom(1);
    canvas.write(row, "Battery " + quantity(now_.battery_percent, Kind::charge), Ink::faint);
    if (now_.battery_power)
      canvas.write(row, ", giving " + quantity(now_.battery_power.watts(), Kind::power), Ink::faint);
  }
}

void Dashboard::draw_clusters(Canvas& canvas, Rect place, int columns) const {
  std::span rest(now_.clusters);
  for (int rows = static_cast<int>(std::ssize(rest) + columns - 1) / columns; rows > 0; --rows) {
    Rect row = place.take_top(place.height / rows);
    for (int left = std::min(columns, static_cast<int>(rest.size())); left > 0; --left, rest = rest.subspan(1))
      draw_cluster(canvas, row.take_left(row.width / left), rest.front());
  }
}

void Dashboard::draw_cluster(Canvas& canvas, Rect place, const ClusterFigures& cluster) const {
  const bool efficient = !cluster.cores.empty() && cluster.cores.front().tier == Tier::efficiency;
  const Ink ink = efficient ? Ink::teal : Ink::blue;
  const std::string_view name =
      cluster.name.substr(0, place.width < 32 ? cluster.name.find('-') : std::string_view::npos);
  Rect inside = canvas.panel(place, name, ink, load_and_speed(cluster.load, cluster.residency.mhz));

  // The cores go in one column if that leaves a graph, then in two, and otherwise give way to it.
  const int cores = static_cast<int>(cluster.cores.size());
  const int columns = inside.height >= cores + 2 ? 1 : 2;
  const int rows = (cores + columns - 1) / columns;
  if (rows <= inside.height) {
    const Rect list = inside.take_bottom(rows);
    const int pitch = (list.width + 2) / columns;
    for (int index = 0; index < cores; ++index)
      draw_core(canvas, {list.x + index / rows * pitch, list.y + index % rows, std::max(pitch - 2, 0), 1},
                cluster.cores[index], ink);
  }
  canvas.graph(inside, std::array{Canvas::Layer{history(Kind::load, cluster.name), ink}}, 100);
}

void Dashboard::draw_others(Canvas& canvas, Rect place) const {
  const auto panel = [&](Rect area, std::string_view title, Kind kind, std::string_view subject, Ink ink,
                         std::string_view caption, std::optional<double> top) {
    scaled_graph(canvas, canvas.panel(area, title, ink, caption),
                 std::array{Canvas::Layer{history(kind, subject), ink}}, kind, top);
  };
  const Residency& gpu = now_.gpu.residency;
  const Rect first = place.take_left(place.width / 3);
  const Rect second = place.take_left(place.width / 2);
  std::string heat = quantity(now_.cpu_temperature.mean, Kind::temperature);
  if (now_.gpu_temperature.mean && second.width >= 38)
    heat += ", GPU " + quantity(now_.gpu_temperature.mean, Kind::temperature);
  panel(first, subject::gpu, Kind::load, subject::gpu, Ink::green, load_and_speed(gpu.active, gpu.mhz), 100);
  panel(second, "CPU temp", Kind::temperature, subject::cpu, Ink::red, heat, 110);
  panel(place, subject::system, Kind::power, subject::system, Ink::yellow,
        quantity(now_.system_power.watts(), Kind::power), {});
}

} // namespace ioreport::display
