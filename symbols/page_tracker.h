#pragma once

#include "support/address_map.h"
#include "symbols/arm64.h"
#include "symbols/code_map.h"

#include <optional>
#include <vector>

namespace uncache::symbols {

/// An instruction that completes the address which an `adrp` began.
struct PageUse {
  Address site = 0;
  Address target = 0;
  arm64::Word word = 0;
};

struct PageUses {
  /// Reached along branches that can be seen in the code, nearest first.
  std::vector<PageUse> certain;
  /// Reached only if a jump table, an exception or a call that may not return leads there with the register unchanged.
  std::vector<PageUse> possible;
  /// The page is also copied, stored or returned, so it may have uses that neither list has.
  bool escapes = false;
};

/// Follows an `adrp` to its uses. Compilers hoist one out of loops and share it between branches, and the outliner
/// moves its uses into other functions, so they may be many and far away.
class PageTracker {
public:
  PageTracker(const CodeMap& code, const macho::Section& section);

  /// The result is valid until the next call.
  const PageUses& uses_of(Address adrp) {
    uses_.certain.clear();
    uses_.possible.clear();
    uses_.escapes = false;
    const arm64::Word word = word_at(adrp);
    register_ = arm64::rd(word);
    page_ = arm64::adrp_page(word, adrp);
    const arm64::Word next = section_.covers({adrp, 8}) ? word_at(adrp + 4) : 0;
    const bool replaces_page = arm64::is_add_immediate(next) || arm64::is_pointer_load(next, 8);
    if (replaces_page && arm64::rn(next) == register_ && arm64::rd(next) == register_) // by far the most common case
      uses_.certain.push_back({adrp + 4, page_ + arm64::page_offset(next), next});
    else
      search(adrp);
    return uses_;
  }

private:
  /// What is known of the function around the `adrp`; worked out only for a page that lives across a call or a jump.
  struct Blocks {
    Range function;
    std::vector<Address> labels;  ///< targets of its branches
    std::vector<Address> orphans; ///< blocks that nothing visibly leads to
  };
  enum class AfterCall : std::uint8_t { lost, kept, by_convention };

  [[nodiscard]] arm64::Word word_at(Address address) const {
    return bytes_.read<arm64::Word>(address - section_.start);
  }
  void search(Address adrp);
  void run_pending();
  void walk(Address from);
  bool step(Address at, arm64::Word word);
  bool survives_call(Address at, arm64::Word word);
  AfterCall look_into(Address callee);
  bool first_visit(Address at);
  const Range& function();
  const Blocks& blocks();
  [[nodiscard]] std::vector<Address> returns_of(Address callee);

  const CodeMap* code_;
  Range section_;
  ByteView bytes_;
  std::uint64_t steps_left_;
  Blocks blocks_;
  std::optional<std::vector<std::pair<Address, Address>>> calls_; ///< callee and site, sorted

  // The search in progress.
  PageUses uses_;
  Address origin_ = 0;
  Address page_ = 0;
  unsigned register_ = 0;
  Range function_;
  std::vector<Address> pending_;
  std::vector<Address> doubtful_;
  AddressMap<bool> visited_;
  bool is_certain_ = true;
  bool may_reach_orphans_ = false;
  bool returns_page_ = false;
  std::optional<Address> first_copy_; ///< a mov from the register
};

} // namespace uncache::symbols
