#include "ioreport_re/power/decimal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace ioreport {

// strtod, because from_chars for a double needs macOS 26.
std::optional<double> take_decimal(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::array<char, 40> digits{};
  text.copy(digits.data(), std::min(text.find_first_not_of("0123456789.e+-"), digits.size() - 1));
  char* end = nullptr;
  const double value = std::strtod(digits.data(), &end);
  if (end == digits.data() || text.starts_with('-') || !std::isfinite(value))
    return std::nullopt;
  text.remove_prefix(end - digits.data());
  return value;
}

} // namespace ioreport
