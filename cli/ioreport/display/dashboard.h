#pragma once

#include "cli/ioreport/display/canvas.h"
#include "cli/ioreport/display/metrics.h"
#include "ioreport_re/power/machine.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ioreport::display {

/// The screen of `top`: the latest figures, and graphs of those before.
class Dashboard {
public:
  /// `first` is shown until there is an interval. The Model that made the figures must outlive the dashboard.
  Dashboard(const Machine& machine, Figures first);

  void add(Figures figures);

  /// `status` and `note` go on the last line.
  [[nodiscard]] Canvas draw(int width, int height, std::string_view status, std::string_view note) const;

private:
  using History = std::vector<std::optional<double>>;

  [[nodiscard]] std::span<const std::optional<double>> history(Kind kind, std::string_view subject) const;

  void draw_heading(Canvas& canvas, Rect place) const;
  void draw_power(Canvas& canvas, Rect place) const;
  void draw_clusters(Canvas& canvas, Rect place, int columns) const;
  void draw_cluster(Canvas& canvas, Rect place, const ClusterFigures& cluster) const;
  void draw_others(Canvas& canvas, Rect place) const;

  std::string title_;
  std::int32_t utc_offset_s_;
  Figures now_;
  std::map<std::pair<Kind, std::string_view>, History> histories_;
};

} // namespace ioreport::display
