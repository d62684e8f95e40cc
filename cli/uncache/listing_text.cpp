#include "cli/uncache/listing_text.h"

#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <utility>

namespace uncache::cli {
namespace {

constexpr std::string_view bold = "\x1b[1m", dim = "\x1b[2m", green = "\x1b[32m", yellow = "\x1b[33m",
                           cyan = "\x1b[36m";
constexpr std::size_t mnemonic_width = 8, operands_width = 40;

void append_painted(std::string& out, std::string_view colour, std::string_view text) {
  const bool paints = output_has_colour();
  if (paints)
    out += colour;
  append_for_terminal(out, text);
  if (paints)
    out += "\x1b[0m";
}

void pad(std::string& out, std::size_t used, std::size_t width) { out.append(used < width ? width - used : 1, ' '); }

void append_label(std::string& out, std::string_view colour, std::string_view label, const std::string& comment) {
  append_painted(out, colour, label);
  out += ':';
  if (!comment.empty())
    append_painted(out, dim, "  ; " + comment);
  out += '\n';
}

void append_line(std::string& out, const disasm::Line& line) {
  std::array<char, 22> address{' ', ' ', '0', 'x'};
  append_painted(out, dim, {address.data(), std::to_chars(&address[4], &address.back(), line.address, 16).ptr});
  out += "  ";
  out += line.spelling.mnemonic;
  const std::size_t length = line.spelling.operands.size() + line.target_name.size();
  if (length != 0 || !line.comment.empty())
    pad(out, line.spelling.mnemonic.size(), mnemonic_width);
  out += line.spelling.operands;
  if (!line.target_name.empty())
    append_painted(out, line.callee != nullptr ? yellow : cyan, line.target_name);
  if (!line.comment.empty()) {
    pad(out, length, operands_width);
    out += "; ";
    append_painted(out, line.operand && line.operand->is_string() ? green : dim, line.comment);
  }
  out += '\n';
}

void add_callee(JsonRow& row, const symbols::Name& callee) {
  row.field("symbol", callee.symbol).field("image", callee.image).address("callee_address", callee.address);
  if (callee.selector)
    row.field("selector", *callee.selector);
  if (!callee.aliases.empty())
    row.strings("aliases", callee.aliases);
}

void add_operand(JsonRow& row, const disasm::Operand& operand) {
  static constexpr std::array<std::string_view, 7> kinds{"cstring", "cfstring", "selector", "class",
                                                         "symbol",  "got",      "section"};
  row.field("data_kind", kinds[std::to_underlying(operand.kind)]);
  row.field(operand.is_string() ? "string" : "data_name", operand.text);
}

} // namespace

void append_listing_text(std::string& out, const disasm::Listing& listing, Range shown) {
  append_label(out, bold, disasm::label_of(listing.range.start, listing.name),
               listing.name.and_then(symbols::demangle).value_or(""));
  for (const disasm::Line& line : listing.lines) {
    if (!shown.contains(line.address))
      continue;
    if (!line.label.empty())
      append_label(out, cyan, line.label, line.label_comment);
    append_line(out, line);
  }
}

void append_listing_json(std::string& out, const disasm::Listing& listing, Range shown) {
  std::string text;
  for (const disasm::Line& line : listing.lines) {
    if (!shown.contains(line.address))
      continue;
    text = line.spelling.mnemonic;
    text += line.spelling.operands.empty() && line.target_name.empty() ? "" : " ";
    text += line.spelling.operands;
    text += line.target_name;
    JsonRow row(out);
    row.address("address", line.address).field("function", listing.name).field("text", text);
    if (line.target)
      row.address("target", line.target);
    if (line.callee != nullptr)
      add_callee(row, *line.callee);
    if (line.data)
      row.address("data", line.data);
    if (line.operand)
      add_operand(row, *line.operand);
    if (!line.cases.empty())
      row.list("cases", line.cases,
               [](std::string& list, Address target) { list += std::format("\"{:#x}\"", target); });
    row.end();
  }
}

} // namespace uncache::cli
