#include "symbols/page_tracker.h"

#include <algorithm>

namespace uncache::symbols {
namespace {

using namespace arm64;

constexpr unsigned longest_outlined_function = 64;   // instructions
constexpr std::uint64_t steps_per_instruction = 256; // keeps the work linear; real code needs about one

bool stores_register(Word word, unsigned reg) {
  const bool stores_pair = (word & 0xFE400000) == 0xA8000000;
  const bool stores_one = (word & 0xFEC00000) == 0xF8000000;
  return ((stores_pair || stores_one) && rd(word) == reg) || (stores_pair && bits(word, 10, 5) == reg);
}

/// False for most instructions: those that neither name the register nor are branches, system calls or traps.
[[gnu::always_inline]] inline bool may_concern(Word word, unsigned reg) {
  const std::uint64_t named = (1U << rd(word)) | (1U << rn(word)) | (3ULL << rm(word)) | (1U << bits(word, 10, 5));
  return (named >> reg & 1) != 0 || (word & 0x1C000000) == 0x14000000 || word >> 16 == 0;
}

bool is_mov(Word word) { return (word & 0xFFE0FFE0) == 0xAA0003E0; }

bool copies_register(Word word, unsigned reg) {
  const bool is_csel = (word & 0xFFE00C00) == 0x9A800000;
  return ((is_mov(word) || is_csel) && rm(word) == reg) || (is_csel && rn(word) == reg);
}

} // namespace

PageTracker::PageTracker(const CodeMap& code, const macho::Section& section)
    : code_(&code), section_{section.range.start, align_down(section.range.size, 4)},
      bytes_(code.image().contents(section)), steps_left_(steps_per_instruction * ((section_.size / 4) + 4096)) {}

void PageTracker::search(Address adrp) {
  origin_ = adrp;
  visited_.clear();
  doubtful_.clear();
  is_certain_ = true;
  may_reach_orphans_ = returns_page_ = false;
  first_copy_.reset();
  pending_.assign(1, adrp + 4);
  run_pending();

  // The page may be used only after it has moved to another register.
  for (int moves = 0; moves < 4 && first_copy_ && uses_.certain.empty(); ++moves) {
    const Address copy = *std::exchange(first_copy_, std::nullopt);
    register_ = rd(word_at(copy));
    visited_.clear();
    doubtful_.clear();
    pending_.assign(1, copy + 4);
    run_pending();
  }

  // An `adrp` that ends an outlined function is completed by that function's callers.
  if (returns_page_ && uses_.certain.empty())
    for (const Address after_call : returns_of(function().start)) {
      origin_ = after_call;
      pending_.push_back(after_call);
      run_pending();
    }

  is_certain_ = false;
  pending_.swap(doubtful_);
  if (may_reach_orphans_)
    pending_.append_range(blocks().orphans);
  run_pending();
}

void PageTracker::run_pending() {
  for (std::size_t next = 0; next < pending_.size(); ++next) // NOLINT(modernize-loop-convert): it grows
    walk(pending_[next]);
  pending_.clear();
}

/// Notes what the instruction does with the page, and returns whether the register still holds it.
bool PageTracker::step(Address at, Word word) {
  if (has_page_offset(word) && rn(word) == register_) {
    const auto is_here = [&](const PageUse& use) { return use.site == at; };
    if (std::ranges::none_of(uses_.certain, is_here) && std::ranges::none_of(uses_.possible, is_here))
      (is_certain_ ? uses_.certain : uses_.possible).push_back({at, page_ + page_offset(word), word});
    steps_left_ -= std::min<std::uint64_t>(steps_left_, uses_.certain.size() + uses_.possible.size());
  }
  return (written_registers(word) >> register_ & 1) == 0;
}

void PageTracker::walk(Address from) {
  for (Address at = from; section_.contains(at); at += 4) {
    if (steps_left_ == 0) {
      uses_.escapes = true;
      return;
    }
    --steps_left_;
    const Word word = word_at(at);
    if (!may_concern(word, register_))
      continue;
    if (is_certain_ && (stores_register(word, register_) || copies_register(word, register_)))
      uses_.escapes = true;
    if (is_certain_ && !first_copy_ && is_mov(word) && rm(word) == register_)
      first_copy_ = at;
    if (!step(at, word))
      return;
    if (ends_flow(word)) {
      returns_page_ |= is_ret(word) && is_certain_;
      may_reach_orphans_ |= is_br(word);
      if (is_b(word) && !function().contains(branch_target(word, at)))
        look_into(branch_target(word, at));
      else if (is_b(word) && first_visit(at))
        pending_.push_back(branch_target(word, at));
      return;
    }
    if (const auto target = conditional_target(word, at)) {
      if (!first_visit(at))
        return;
      pending_.push_back(*target);
    } else if ((is_bl(word) || is_blr(word)) && !survives_call(at, word)) {
      return;
    }
  }
}

bool PageTracker::survives_call(Address at, Word word) {
  const AfterCall after = is_bl(word) ? look_into(branch_target(word, at)) : AfterCall::by_convention;
  if (after != AfterCall::by_convention)
    return after == AfterCall::kept;
  if (!is_callee_saved(register_) || !first_visit(at))
    return false;
  may_reach_orphans_ = true; // a landing pad
  if (!function().contains(at + 4))
    return false;
  // If the callee never returns, what follows belongs to another path, and then a branch leads there.
  if (is_certain_ && std::ranges::binary_search(blocks().labels, at + 4)) {
    doubtful_.push_back(at + 4);
    return false;
  }
  return true;
}

/// An outlined function is a straight run of its caller's instructions, and obeys no calling convention.
PageTracker::AfterCall PageTracker::look_into(Address callee) {
  for (Address at = callee; section_.contains(at) && at - callee < 4 * longest_outlined_function; at += 4) {
    const Word word = word_at(at);
    if (!may_concern(word, register_))
      continue;
    if (is_ret(word))
      return AfterCall::kept;
    if (stores_register(word, register_) || ends_flow(word) || conditional_target(word, at) || is_bl(word) ||
        is_blr(word))
      break;
    if (!step(at, word))
      return AfterCall::lost;
  }
  return AfterCall::by_convention;
}

bool PageTracker::first_visit(Address at) { return !std::exchange(visited_.insert(at, false), true); }

const Range& PageTracker::function() {
  if (!function_.contains(origin_)) {
    const Range found = code_->function_at(origin_).value_or(section_);
    function_ = section_.covers(found) && (found.start - section_.start) % 4 == 0 ? found : section_;
  }
  return function_;
}

const PageTracker::Blocks& PageTracker::blocks() {
  const Range range = function();
  if (blocks_.function.start == range.start && blocks_.function.size == range.size)
    return blocks_;
  blocks_ = {.function = range, .labels = {}, .orphans = {}};
  if (steps_left_ < range.size / 4)
    steps_left_ = 0;
  else
    steps_left_ -= range.size / 4;
  for (Address at = range.start; steps_left_ != 0 && range.covers({at, 4}); at += 4) {
    const Word word = word_at(at);
    if (const auto target = is_b(word) ? branch_target(word, at) : conditional_target(word, at))
      blocks_.labels.push_back(*target);
    if (ends_flow(word) && range.contains(at + 4) && !code_->is_data(at + 4))
      blocks_.orphans.push_back(at + 4);
  }
  std::ranges::sort(blocks_.labels);
  std::erase_if(blocks_.orphans, [&](Address at) { return std::ranges::binary_search(blocks_.labels, at); });
  return blocks_;
}

std::vector<Address> PageTracker::returns_of(Address callee) {
  if (!calls_) {
    calls_.emplace();
    for (Address at = section_.start; section_.contains(at); at += 4)
      if (const Word word = word_at(at); is_bl(word) && section_.contains(branch_target(word, at)))
        calls_->emplace_back(branch_target(word, at), at);
    std::ranges::sort(*calls_);
  }
  std::vector<Address> returns;
  if (steps_left_ != 0)
    for (const auto& call : std::ranges::equal_range(*calls_, callee, {}, &std::pair<Address, Address>::first))
      returns.push_back(call.second + 4);
  return returns;
}

} // namespace uncache::symbols
