#include "disasm/references.h"

#include "disasm/code_reader.h"
#include "symbols/page_tracker.h"

#include <algorithm>
#include <array>
#include <utility>

namespace uncache::disasm {
namespace {

using Kind = Reference::Kind;

class Scanner {
public:
  Scanner(const symbols::CodeMap& code, const ReferenceFilter& filter)
      : code_(&code), filter_(&filter), reader_(code) {}

  void scan_arm64(const macho::Section& section);
  void scan_x86_64(const macho::Section& section);
  std::vector<Reference> finish();

private:
  [[nodiscard]] bool wants_branch(Address target) const { return !filter_->branch || filter_->branch(target); }
  [[nodiscard]] bool wants_data(Range range) const { return !filter_->data || filter_->data(range); }
  void add_branch(Address site, Address target, bool is_call, Range section);
  void add_data(Address site, DataUse use);
  void scan_short_reach(const macho::Section& section);
  [[nodiscard]] bool may_hold_reference(ByteView bytes, Address start) const;

  const symbols::CodeMap* code_;
  const ReferenceFilter* filter_;
  CodeReader reader_;
  Range function_; ///< the last one that was asked for
  std::vector<Reference> branches_;
  std::vector<Reference> data_;
};

void Scanner::add_branch(Address site, Address target, bool is_call, Range section) {
  if (!wants_branch(target))
    return;
  if (!is_call && section.contains(target)) {
    if (!function_.contains(site))
      function_ = code_->function_at(site).value_or(section);
    if (function_.contains(target))
      return;
  }
  branches_.push_back({site, target, is_call ? Kind::call : Kind::tail_call});
}

void Scanner::add_data(Address site, DataUse use) {
  if (wants_data({use.address, 1}))
    data_.push_back({site, use.address,
                     use.access == Access::address ? Kind::address
                     : use.access == Access::load  ? Kind::load
                                                   : Kind::store});
}

/// adr, literal loads and conditional branches. The linker makes the first two out of `adrp` pairs in programs.
void Scanner::scan_short_reach(const macho::Section& section) {
  const ByteView bytes = code_->image().contents(section);
  for (std::uint64_t offset = 0; bytes.holds(offset, 4); offset += 4) {
    const Address site = section.range.start + offset;
    const auto word = bytes.read<arm64::Word>(offset);
    const auto target = arm64::conditional_target(word, site);
    if ((!target && !arm64::is_adr(word) && !arm64::is_load_literal(word)) || code_->is_data(site))
      continue;
    if (target)
      add_branch(site, *target, false, section.range);
    else
      add_data(site, *lift_arm64(word, site, code_->image().cpu.pointer_size()).data);
  }
}

void Scanner::scan_arm64(const macho::Section& section) {
  constexpr std::uint64_t short_reach = 1 << 20;
  symbols::PageTracker tracker(*code_, section);
  const auto on_branch = [&](Address site, arm64::Word word) {
    add_branch(site, arm64::branch_target(word, site), arm64::is_bl(word), section.range);
  };
  const auto on_page = [&](Address site, arm64::Word word) {
    if (wants_data({arm64::adrp_page(word, site), arm64::page_size}))
      for (const symbols::PageUse& use : tracker.uses_of(site).certain)
        add_data(use.site, {use.target, access_of(use.word)});
  };
  code_->scan(section, wants_data(section.range) ? Range{} : section.range, on_branch, on_page);
  const Address low = section.range.start - std::min(section.range.start, short_reach);
  if (wants_data({low, section.range.end() + short_reach - low}))
    scan_short_reach(section);
}

/// Takes every byte for the possible start of an instruction, which is far quicker than decoding.
bool Scanner::may_hold_reference(ByteView bytes, Address start) const {
  constexpr unsigned longest_immediate = 4;
  for (std::uint64_t at = 0; bytes.holds(at, 2); ++at) {
    const auto [first, second] = bytes.read<std::array<std::uint8_t, 2>>(at);
    const auto relative = [&](std::uint64_t field) { return start + field + 4 + bytes.read<std::int32_t>(field); };
    if (const std::uint64_t target = at + 2 + static_cast<std::int8_t>(second);
        (first == 0xEB || first >> 4 == 7) && target >= bytes.size() && wants_data({start + target, 1}))
      return true;
    if (first == 0x0F && second >> 4 == 8 && bytes.holds(at, 6) && wants_branch(relative(at + 2)))
      return true;
    if (!bytes.holds(at, 5))
      continue;
    const bool is_call_or_jump = (first & 0xFE) == 0xE8, is_rip_relative = (first & 0xC7) == 0x05;
    if ((is_call_or_jump && wants_branch(relative(at + 1))) ||
        (is_rip_relative && wants_data({relative(at + 1), longest_immediate + 1})))
      return true;
  }
  return false;
}

// Only decoding from a function's start tells an instruction from the middle of another.
void Scanner::scan_x86_64(const macho::Section& section) {
  const ByteView bytes = code_->image().contents(section);
  for (const Range function : split_section(section.range, code_->function_starts())) {
    if (!may_hold_reference(bytes.slice(function.start - section.range.start, function.size), function.start))
      continue;
    for (const Instruction& instruction : reader_.read(function).instructions)
      if (instruction.target)
        add_branch(instruction.address, *instruction.target, instruction.flow == Instruction::Flow::call,
                   section.range);
      else if (instruction.data)
        add_data(instruction.address, *instruction.data);
  }
}

std::vector<Reference> Scanner::finish() {
  const auto key = [](const Reference& reference) { return std::pair(reference.site, reference.target); };
  for (std::vector<Reference>* found : {&branches_, &data_})
    if (!std::ranges::is_sorted(*found, {}, key))
      std::ranges::stable_sort(*found, {}, key);
  data_.erase(std::ranges::unique(data_, {}, key).begin(), data_.end());
  std::vector<Reference> all(branches_.size() + data_.size());
  std::ranges::merge(branches_, data_, all.begin(), {}, key, key);
  return all;
}

} // namespace

std::vector<Reference> find_references(const symbols::CodeMap& code, const ReferenceFilter& filter) {
  Scanner scanner(code, filter);
  for (const macho::Section& section : code.image().sections) {
    if (section.role != macho::Section::Role::code || section.range.size == 0)
      continue;
    if (code.image().cpu.is_arm64())
      scanner.scan_arm64(section);
    else
      scanner.scan_x86_64(section);
  }
  return scanner.finish();
}

} // namespace uncache::disasm
