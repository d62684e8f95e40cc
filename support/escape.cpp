#include "support/escape.h"

#include <algorithm>
#include <bit>
#include <format>
#include <iterator>

namespace uncache {
namespace {

/// The length of the printable, well-formed UTF-8 character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80)
    return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size())
    return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const char32_t lowest = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && code != 0xFFFE && code != 0xFFFF;
  const bool reorders_text = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code >= lowest && is_character && !reorders_text ? length : 0;
}

/// Appends `text` with unprintable bytes escaped, and `special` characters written by `replace`.
void append_escaped(std::string& out, std::string_view text, std::string_view special, auto replace) {
  const auto is_plain = [&](char c) {
    return c >= ' ' && c <= '~' && !std::ranges::any_of(special, [&](char s) { return s == c; });
  };
  while (!text.empty()) {
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, is_plain));
    out += plain;
    text.remove_prefix(plain.size());
    if (text.empty())
      return;
    const std::size_t length = printable_length(text);
    const char first = text[0];
    if (special.contains(first))
      out += replace(first);
    else if (length > 0)
      out += text.substr(0, length);
    else if (const std::size_t named = std::string_view("\n\r\t").find(first); named != std::string_view::npos)
      out += {'\\', "nrt"[named]};
    else
      std::format_to(std::back_inserter(out), "\\x{:02x}", static_cast<unsigned char>(first));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

} // namespace

void append_for_terminal(std::string& out, std::string_view text) {
  unsigned unusual = 0; // no early exit, so that the loop vectorises
  for (const char c : text)
    unusual |= static_cast<unsigned>(static_cast<unsigned char>(c - 0x20) > 0x5E);
  if (unusual == 0)
    out += text;
  else
    append_escaped(out, text, "", [](char c) { return c; });
}

std::string for_terminal(std::string_view text) {
  std::string out;
  append_for_terminal(out, text);
  return out;
}

std::string c_quoted(std::string_view text) {
  std::string out = "\"";
  append_escaped(out, text, "\"\\", [](char c) { return std::string{'\\', c}; });
  return out += '"';
}

void append_for_markup(std::string& out, std::string_view text) {
  append_escaped(out, text, "&<>\"'", [](char c) {
    return c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "&#39;";
  });
}

std::string for_markup(std::string_view text) {
  std::string out;
  append_for_markup(out, text);
  return out;
}

std::string for_csv(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  std::string out = first != std::string_view::npos && std::string_view("=+-@").contains(text[first]) ? "'" : "";
  append_escaped(out, text, "\"", [](char) { return "\"\""; });
  return out.find_first_of(",;\"") == std::string::npos ? out : '"' + out + '"';
}

} // namespace uncache
