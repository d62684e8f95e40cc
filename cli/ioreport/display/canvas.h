#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ioreport::display {

/// Colours of the 256-colour palette that can be read on dark and light backgrounds, and two that are no colour.
enum class Ink : std::uint8_t {
  plain = 0,
  bold = 1,
  frame = 240,
  faint = 245,
  blue = 39,
  green = 42,
  teal = 37,
  violet = 141,
  orange = 208,
  yellow = 178,
  red = 203,
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  /// Cuts a part off one side and returns it. It is smaller if there is no more.
  Rect take_top(int rows);
  Rect take_bottom(int rows);
  Rect take_left(int columns);
  Rect take_right(int columns);
};

/// A screenful of character cells. Whatever is drawn outside its rectangle is dropped.
class Canvas {
public:
  Canvas(int width, int height);

  [[nodiscard]] Rect area() const { return {.width = width_, .height = height_}; }

  /// On the first row of `place`, which is left as what remains of that row. The text may come from an input.
  void write(Rect& place, std::string_view text, Ink ink = Ink::plain);
  void write_right(Rect& place, std::string_view text, Ink ink = Ink::plain);

  /// Draws a frame with a title on its left and a caption on its right, and returns the room inside.
  Rect panel(Rect place, std::string_view title, Ink ink, std::string_view caption = "");

  void meter(Rect place, double fraction, Ink ink);

  struct Layer {
    std::span<const std::optional<double>> values;
    Ink ink;
  };
  /// One column for each value, the last at the right edge, and the layers of one length stacked on each other.
  /// Where the first layer is unknown there is a dot, which no known value is.
  void graph(Rect place, std::span<const Layer> layers, double top);

  [[nodiscard]] std::vector<std::string> lines(bool colour) const;

private:
  struct Cell {
    std::string glyph = " ";
    Ink ink = Ink::plain;
  };

  void column(Rect place, std::span<const Layer> layers, std::size_t index, double top);
  void put(int x, int y, std::string_view glyph, Ink ink);

  int width_;
  int height_;
  std::vector<Cell> cells_;
};

} // namespace ioreport::display
