#include "disasm/listing.h"

#include "symbols/demangle.h"

#include <algorithm>
#include <format>

namespace uncache::disasm {
namespace {

void add_remark(std::string& comment, std::string_view remark, std::string_view separator = "; ") {
  comment += comment.empty() ? "" : separator;
  comment += remark;
}

std::string_view why_unknown(const macho::Image& image, Address address) {
  return !image.space().is_cache() && !image.contains(address) ? "unknown: outside the file" : "unknown";
}

const std::string& label_at(Line& line) {
  if (line.label.empty())
    line.label = std::format("loc_{:x}", line.address);
  return line.label;
}

void note_table(const Body& body, const JumpTable& table, std::vector<Line>& lines) {
  Line& jump = lines[*body.index_of(table.site)];
  jump.cases = table.targets;
  jump.comment = std::format("switch: {} cases, in the table at {:#x}", table.targets.size(), table.entries.start);
  const std::uint64_t width = table.entries.size / table.targets.size();
  for (std::size_t number = 0; number < table.targets.size(); ++number) {
    const auto index = body.index_of(table.targets[number]);
    if (!index)
      continue;
    Line& target = lines[*index];
    const std::string& label = label_at(target);
    add_remark(target.label_comment, std::format("{}{}", target.label_comment.empty() ? "case " : "", number), ", ");
    if (const auto entry = width == 4 ? body.index_of(table.entries.start + (4 * number)) : std::nullopt)
      lines[*entry].comment = std::format("case {}: {}", number, label);
  }
}

/// The tables that lie in the function although the linker did not mark them as data.
std::vector<Range> unmarked_tables(const symbols::CodeMap& code, Range function, const Trace& found) {
  std::vector<Range> tables;
  for (const JumpTable& table : found.tables)
    if (function.covers(table.entries) && !code.is_data(table.entries.start))
      tables.push_back(table.entries);
  std::ranges::sort(tables, {}, &Range::start);
  return tables;
}

} // namespace

Line Lister::line_of(const Instruction& instruction, ByteView bytes) {
  Line line{.address = instruction.address,
            .spelling = analysis_.reader().decoder().spell(instruction, bytes),
            .target = instruction.target};
  if (instruction.data) {
    const DataText& text = data_.get(instruction.data->address, [&] {
      const auto operand = describe(analysis_.resolver(), *instruction.data);
      const Address address = instruction.data->address;
      return DataText{operand, operand ? operand->spelling()
                                       : std::format("{:#x}, {}", address, why_unknown(analysis_.image(), address))};
    });
    line.data = instruction.data->address;
    line.operand = text.operand;
    line.comment = text.comment;
  }
  return line;
}

Lister::CallText Lister::call_text(const symbols::Name& callee, std::optional<Address> target) const {
  const bool is_own = callee.definer == &analysis_.image();
  CallText text;
  if (callee.symbol || (is_own && analysis_.code().is_function_start(*callee.address)))
    text.name = label_of(callee.address.value_or(0), callee.symbol);
  else if (target)
    text.name = std::format("{:#x}", *target);

  if (!target)
    text.comment = text.name;
  if (const auto source = callee.symbol ? symbols::demangle(*callee.symbol) : std::nullopt)
    text.comment = *source;
  for (const std::string_view alias : callee.aliases)
    add_remark(text.comment, std::format("or {}", alias), " ");
  if (!callee.symbol && callee.definer != nullptr && !is_own)
    add_remark(text.comment,
               std::format("{}+{:#x}", short_name(*callee.image), *callee.address - callee.definer->address()));
  else if (callee.image && !is_own && !callee.selector)
    add_remark(text.comment, std::format("({})", short_name(*callee.image)), " ");
  else if (!callee.symbol && !is_own && target)
    text.comment = why_unknown(analysis_.image(), *target);
  return text;
}

void Lister::note_call(Line& line, const Call& call) {
  line.callee = &analysis_.callee(call);
  if (!line.target) {
    if (std::string comment = call_text(*line.callee, std::nullopt).comment; !comment.empty())
      line.comment = std::move(comment);
    return;
  }
  const CallText& text = calls_.get(*line.target, [&] { return call_text(*line.callee, line.target); });
  line.target_name = text.name;
  line.comment = text.comment;
}

void Lister::note_branches(const Body& body, std::vector<Line>& lines) {
  for (Line& line : lines)
    if (line.target && line.callee == nullptr) {
      const auto index = body.index_of(*line.target);
      if (index && lines[*index].label.empty() && *index != 0)
        lines[*index].label = analysis_.name_at(*line.target).value_or("");
      line.target_name = index ? label_at(lines[*index]) : std::format("{:#x}", *line.target);
    }
}

Listing Lister::list(Range range) {
  Body body = analysis_.reader().read(range);
  Trace found = trace(analysis_.code(), body);
  if (const std::vector<Range> tables = unmarked_tables(analysis_.code(), range, found); !tables.empty()) {
    body = analysis_.reader().read(range, tables);
    found = trace(analysis_.code(), body);
  }

  Listing listing{range, analysis_.name_at(range.start)};
  const ByteView bytes = analysis_.image().space().bytes(range, "code");
  listing.lines.reserve(body.instructions.size());
  for (const Instruction& instruction : body.instructions)
    listing.lines.push_back(line_of(instruction, bytes.slice(instruction.address - range.start, instruction.size)));
  for (const Call& call : found.calls)
    note_call(listing.lines[*body.index_of(call.site)], call);
  for (const Constant& constant : found.constants)
    listing.lines[*body.index_of(constant.site)].comment = std::format("= {:#x}", constant.value);
  note_branches(body, listing.lines);
  for (const JumpTable& table : found.tables)
    note_table(body, table, listing.lines);
  return listing;
}

} // namespace uncache::disasm
