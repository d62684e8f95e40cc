#include "disasm/selection.h"

#include "symbols/query/find_symbol.h"

#include <algorithm>

namespace uncache::disasm {
namespace {

std::vector<Range> in_order(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::start);
  ranges.erase(std::ranges::unique(ranges, {}, &Range::start).begin(), ranges.end());
  return ranges;
}

Range common_part(Range a, Range b) {
  const Address start = std::max(a.start, b.start);
  return {start, std::min(a.end(), b.end()) - start};
}

} // namespace

std::optional<Range> parse_range(std::string_view text) {
  const std::size_t sign = text.find_first_of("-+");
  const auto start = symbols::parse_address(text.substr(0, sign));
  const auto second = sign != std::string_view::npos ? symbols::parse_address(text.substr(sign + 1)) : std::nullopt;
  if (!start || !second)
    return std::nullopt;
  const Address end = text[sign] == '+' ? *start + *second : *second;
  return end > *start ? std::optional(Range{*start, end - *start}) : std::nullopt;
}

Selection select_function(const macho::Image& image, const std::string& query) {
  symbols::Scope scope(image);
  const auto address = symbols::parse_address(query);
  const std::vector<symbols::Found> found =
      address ? std::vector<symbols::Found>{{&image, *address}} : symbols::find_definitions(scope, query);
  const macho::Image& definer = *found.front().image;
  return in_context(definer.name(), [&] {
    Analysis analysis(definer);
    std::vector<Range> functions;
    for (const symbols::Found& one : found)
      if (const auto function = one.image == &definer ? analysis.function_at(one.address) : std::nullopt)
        functions.push_back(*function);
    if (const macho::Section* section = definer.section_at(found.front().address); functions.empty())
      throw Error("{} is in no function{}", query,
                  section != nullptr ? std::format(", but in {},{}", section->segment, section->name) : " of it");
    return Selection{&definer, in_order(std::move(functions))};
  });
}

std::vector<Range> code_in(Analysis& analysis, Range range) {
  const macho::Image& image = analysis.image();
  std::vector<Range> pieces;
  for (const Range function : analysis.functions())
    if (function.overlaps(range))
      pieces.push_back(function);
  if (image.cpu.is_arm64())
    range = {align_down(range.start, 4), align_up(range.end(), 4) - align_down(range.start, 4)};
  for (const macho::Section& section : image.sections)
    if (section.is_stubs() && section.range.overlaps(range))
      pieces.push_back(common_part(section.range, range));
  const macho::AddressSpace& space = image.space();
  if (pieces.empty() && (space.protection_at(range.start) & macho::vm_prot_execute) != 0 &&
      space.image_at(range.start) == nullptr)
    pieces.push_back({range.start, std::min(range.size, space.find_bytes(range.start).size())});
  if (pieces.empty())
    throw Error("it has no code from {:#x} to {:#x}", range.start, range.end());
  return in_order(std::move(pieces));
}

} // namespace uncache::disasm
