#include "cli/common/json_row.h"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace uncache::cli {

void JsonRow::append_string(std::string& out, std::string_view text) {
  unsigned needs_escaping = 0; // no early exit, so that the loop vectorises
  for (const char c : text)
    needs_escaping |= static_cast<unsigned>(static_cast<unsigned char>(c - 0x20) > 0x5E) |
                      static_cast<unsigned>(c == '"') | static_cast<unsigned>(c == '\\');
  if (needs_escaping != 0) {
    // As ASCII, so that no control character reaches a terminal.
    out += nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

JsonRow& JsonRow::raw(std::string_view key, std::string_view json) {
  out_ += first_ ? "\"" : ",\"";
  first_ = false;
  out_ += key;
  out_ += "\":";
  out_ += json;
  return *this;
}

JsonRow& JsonRow::field(std::string_view key, std::string_view text) {
  append_string(raw(key, "").out_, text);
  return *this;
}

JsonRow& JsonRow::address(std::string_view key, std::optional<std::uint64_t> value) {
  if (!value)
    return raw(key, "null");
  std::array<char, 20> text{'"', '0', 'x'};
  char* end = std::to_chars(&text[3], &text.back(), *value, 16).ptr;
  *end++ = '"';
  return raw(key, {text.data(), end});
}

} // namespace uncache::cli
