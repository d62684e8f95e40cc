#include "disasm/code_reader.h"

#include <algorithm>

namespace uncache::disasm {
namespace {

constexpr std::size_t longest_run = 32; // instructions

/// The first of `sorted` that ends after `address`.
Range next_range(std::span<const Range> sorted, Address address) {
  const auto next = std::ranges::upper_bound(sorted, address, {}, &Range::start);
  if (next != sorted.begin() && next[-1].contains(address))
    return next[-1];
  return next != sorted.end() ? *next : Range{UINT64_MAX, 0};
}

void complete(Instruction& instruction, const symbols::PageUse& use) {
  instruction.data = {use.target, access_of(use.word)};
  instruction.operation.from = zero_register;
  instruction.operation.immediate = use.target;
}

} // namespace

std::optional<std::size_t> Body::index_of(Address address) const {
  if (const std::uint64_t guess = (address - range.start) / 4; // right on ARM
      guess < instructions.size() && instructions[guess].address == address)
    return guess;
  const auto found = std::ranges::lower_bound(instructions, address, {}, &Instruction::address);
  if (found == instructions.end() || found->address != address)
    return std::nullopt;
  return found - instructions.begin();
}

std::vector<Range> split_section(Range section, std::span<const Address> starts) {
  std::vector<Range> pieces;
  Address start = section.start;
  for (auto next = std::ranges::upper_bound(starts, start); next != starts.end() && section.contains(*next); ++next)
    if (*next != start) {
      pieces.push_back({start, *next - start});
      start = *next;
    }
  if (section.size != 0)
    pieces.push_back({start, section.end() - start});
  return pieces;
}

void CodeReader::enter_section_of(Range range) {
  if (section_.size != 0 && section_.covers(range))
    return;
  const macho::Section* own = code_->image().section_at(range.start);
  const bool fits = own != nullptr && own->range.covers(range) && (range.start - own->range.start) % 4 == 0;
  const macho::Section section{.range = fits ? own->range : range};
  bytes_ = code_->image().contents(section);
  section_ = section.range;
  tracker_.emplace(*code_, section);
}

std::vector<Instruction> CodeReader::sweep(Range range, std::span<const Range> tables) {
  const std::uint64_t unit = code_->image().cpu.is_arm64() ? 4 : 1;
  std::vector<Instruction> instructions;
  instructions.reserve(range.size / 4);
  Range data;
  for (Address at = range.start; range.contains(at); at += instructions.back().size) {
    if (at >= data.end())
      data = std::ranges::min(next_range(code_->data_in_code(), at), next_range(tables, at), {}, &Range::start);
    const bool is_data = data.contains(at);
    const std::uint64_t room = std::min(range.end(), is_data ? align_up(data.end(), unit) : data.start) - at;
    const auto lifted = is_data ? std::nullopt : decoder_.lift(bytes_.slice(at - section_.start, room), at);
    const auto size = static_cast<std::uint8_t>(std::min<std::uint64_t>(room, is_data ? 4 : unit));
    if (lifted)
      instructions.push_back(*lifted);
    else
      instructions.push_back({at, size, Instruction::Flow::data});
  }
  return instructions;
}

std::vector<Instruction> CodeReader::read_run(Address start) {
  const auto word_at = [&](Address at) { return bytes_.read<arm64::Word>(at - section_.start); };
  for (Address at = start; section_.covers({at, 4}) && at - start < 4 * longest_run; at += 4) {
    const arm64::Word word = word_at(at);
    if (arm64::is_ret(word) || arm64::is_b(word))
      return sweep({start, at + 4 - start}, {});
    if (arm64::ends_flow(word) || arm64::is_bl(word) || arm64::is_blr(word) || arm64::conditional_target(word, at))
      break;
  }
  return {};
}

void CodeReader::complete_pages(Body& body) {
  std::vector<symbols::PageUse> uses;
  const auto collect = [&](const std::vector<Instruction>& instructions) {
    for (const Instruction& instruction : instructions)
      if (instruction.flow == Instruction::Flow::next &&
          arm64::is_adrp(bytes_.read<arm64::Word>(instruction.address - section_.start)))
        uses.append_range(tracker_->uses_of(instruction.address).certain);
  };
  // Where two pages meet at one instruction, neither is its target.
  const auto apply = [&](std::vector<Instruction>& instructions) {
    auto use = std::ranges::lower_bound(uses, instructions.front().address, {}, &symbols::PageUse::site);
    for (Instruction& instruction : instructions) {
      const auto is_here = [&](const symbols::PageUse& other) { return other.site <= instruction.address; };
      const std::span here(use, std::find_if_not(use, uses.end(), is_here));
      use += std::ssize(here);
      if (!here.empty() && here.front().site == instruction.address && instruction.flow == Instruction::Flow::next &&
          std::ranges::count(here, here.front().target, &symbols::PageUse::target) == std::ssize(here))
        complete(instruction, here.front());
    }
  };
  collect(body.instructions);
  for (const auto& [start, run] : body.runs)
    collect(run);
  std::ranges::sort(uses, {}, &symbols::PageUse::site);
  apply(body.instructions);
  for (auto& [start, run] : body.runs)
    apply(run);
}

Body CodeReader::read(Range range, std::span<const Range> tables) {
  enter_section_of(range);
  Body body{range, sweep(range, tables)};
  if (!code_->image().cpu.is_arm64() || range.size == 0)
    return body;
  for (const Instruction& instruction : body.instructions)
    if (instruction.target && body.is_left_by(instruction) && !body.runs.contains(*instruction.target))
      if (auto run = read_run(*instruction.target); !run.empty())
        body.runs.emplace(*instruction.target, std::move(run));
  complete_pages(body);
  return body;
}

} // namespace uncache::disasm
