#include "ioreport_re/core/element.h"

namespace ioreport {

std::string_view format_name(Format format) {
  switch (format) {
  case Format::simple:
    return "simple";
  case Format::state:
    return "state";
  case Format::histogram:
    return "histogram";
  case Format::array:
    return "array";
  default:
    return "unknown";
  }
}

std::optional<std::string> printable_id(std::uint64_t id) {
  std::string text;
  for (const char letter : std::bit_cast<std::array<char, 8>>(std::byteswap(id))) {
    if (letter == '\0')
      continue;
    if (letter < ' ' || letter > '~')
      return std::nullopt;
    text += letter;
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

} // namespace ioreport
