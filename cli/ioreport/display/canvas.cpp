#include "cli/ioreport/display/canvas.h"

#include "support/escape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <utility>

namespace ioreport::display {
namespace {

std::vector<std::string> glyphs_of(std::string_view text) {
  std::vector<std::string> glyphs;
  for (const char byte : uncache::for_terminal(text)) {
    if ((byte & 0xC0) != 0x80)
      glyphs.emplace_back();
    glyphs.back() += byte;
  }
  return glyphs;
}

std::string escape_for(Ink ink) {
  return std::format("\x1b[0;{}{}m", ink > Ink::bold ? "38;5;" : "", std::to_underlying(ink));
}

/// A share of `steps`, rounded.
int portion(double fraction, int steps) {
  return std::isnan(fraction) ? 0 : static_cast<int>(std::lround(std::clamp(fraction, 0.0, 1.0) * steps));
}

} // namespace

Rect Rect::take_top(int rows) {
  const Rect part{x, y, width, std::clamp(rows, 0, height)};
  y += part.height;
  height -= part.height;
  return part;
}

Rect Rect::take_bottom(int rows) {
  rows = std::clamp(rows, 0, height);
  height -= rows;
  return {x, y + height, width, rows};
}

Rect Rect::take_left(int columns) {
  const Rect part{x, y, std::clamp(columns, 0, width), height};
  x += part.width;
  width -= part.width;
  return part;
}

Rect Rect::take_right(int columns) {
  columns = std::clamp(columns, 0, width);
  width -= columns;
  return {x + width, y, columns, height};
}

Canvas::Canvas(int width, int height) : width_(width), height_(height), cells_(width * height) {}

void Canvas::put(int x, int y, std::string_view glyph, Ink ink) {
  if (x >= 0 && x < width_ && y >= 0 && y < height_)
    cells_[y * width_ + x] = {std::string(glyph), ink};
}

void Canvas::write(Rect& place, std::string_view text, Ink ink) {
  const std::vector<std::string> glyphs = glyphs_of(text);
  const Rect used = place.take_left(static_cast<int>(glyphs.size()));
  const bool cut = used.width < std::ssize(glyphs);
  for (int i = 0; i < used.width && used.height > 0; ++i)
    put(used.x + i, used.y, cut && i + 1 == used.width ? "…" : glyphs[i], ink);
}

void Canvas::write_right(Rect& place, std::string_view text, Ink ink) {
  Rect used = place.take_right(static_cast<int>(glyphs_of(text).size()));
  write(used, text, ink);
}

Rect Canvas::panel(Rect place, std::string_view title, Ink ink, std::string_view caption) {
  if (place.width < 6 || place.height < 2)
    return {};
  const int right = place.x + place.width - 1;
  const int bottom = place.y + place.height - 1;
  for (int x = place.x + 1; x < right; ++x)
    for (const int y : {place.y, bottom})
      put(x, y, "─", Ink::frame);
  for (int y = place.y; y <= bottom; ++y) {
    put(place.x, y, y == place.y ? "╭" : y == bottom ? "╰" : "│", Ink::frame);
    put(right, y, y == place.y ? "╮" : y == bottom ? "╯" : "│", Ink::frame);
  }
  Rect heading{place.x + 1, place.y, place.width - 2, 1};
  write(heading, std::format(" {} ", title), ink);
  if (!caption.empty())
    write_right(heading, std::format(" {} ", caption), Ink::bold);
  return {place.x + 2, place.y + 1, place.width - 4, place.height - 2};
}

void Canvas::meter(Rect place, double fraction, Ink ink) {
  const int filled = portion(fraction, place.width);
  for (int i = 0; i < place.width && place.height > 0; ++i)
    put(place.x + i, place.y, i < filled ? "━" : "─", i < filled ? ink : Ink::frame);
}

void Canvas::column(Rect place, std::span<const Layer> layers, std::size_t index, double top) {
  constexpr std::array<std::string_view, 8> eighths{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const int floor = place.y + place.height - 1;
  if (!layers.front().values[index]) {
    put(place.x, floor, "·", Ink::faint);
    return;
  }
  std::vector<int> ends; // in eighths of a row
  double sum = 0;
  for (const Layer& layer : layers)
    ends.push_back(std::max(1, portion((sum += layer.values[index].value_or(0)) / top, place.height * 8)));
  for (int start = 0; start < ends.back(); start += 8) {
    const int filled = std::min(ends.back() - start, 8);
    const auto middle = std::ranges::find_if(ends, [&](int end) { return end > start + filled / 2; });
    put(place.x, floor - start / 8, eighths[filled - 1], layers[middle - ends.begin()].ink);
  }
}

void Canvas::graph(Rect place, std::span<const Layer> layers, double top) {
  for (std::size_t count = layers.front().values.size(); count > 0 && place.width > 0 && place.height > 0;)
    column(place.take_right(1), layers, --count, top);
}

std::vector<std::string> Canvas::lines(bool colour) const {
  std::vector<std::string> lines(height_);
  for (int y = 0; y < height_; ++y) {
    Ink current = Ink::plain;
    for (const Cell& cell : std::span(cells_).subspan(y * width_, width_)) {
      if (colour && cell.ink != current && cell.glyph != " ")
        lines[y] += escape_for(current = cell.ink);
      lines[y] += cell.glyph;
    }
    if (current != Ink::plain)
      lines[y] += escape_for(Ink::plain);
  }
  return lines;
}

} // namespace ioreport::display
