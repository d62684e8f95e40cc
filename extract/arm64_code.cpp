#include "extract/passes.h"

#include "symbols/code_map.h"
#include "symbols/literals.h"
#include "symbols/page_tracker.h"

#include <algorithm>

// A call is one instruction, and is simply pointed elsewhere. An address takes two or more: an adrp, and each
// instruction that adds the offset within the page. To miss one of those, or to change one that belongs to another
// adrp, would corrupt the code silently. So where the list of uses is in any doubt, the target is *pinned*: it gets a
// copy at the same offset within a page of the image, and only the adrp changes.
namespace uncache::extract {
namespace {

using arm64::page_size;
using arm64::Word;

/// Something outside the image that code forms the address of.
struct Target {
  Address address = 0;
  Address first_user = 0;
  bool is_pinned = false;
  bool is_accessed = false; ///< loaded from, and not only added up

  std::optional<Address> replacement{};
  bool becomes_load = false; ///< the replacement is a slot that holds the address
};

struct Callee {
  Address address = 0;
  Address first_caller = 0;
};

struct Site {
  Address address = 0;
  Word word = 0;
  std::uint32_t target = 0;
};

class CodeRestorer {
public:
  CodeRestorer(Dylib& dylib, Binder& binder, Got& got, StubTable& stubs, ObjcStrings& strings)
      : dylib_(dylib), binder_(binder), got_(got), stubs_(stubs), strings_(strings), code_(dylib.source),
        callee_of_address_(2 * dylib.imports.all().size()) {}

  void run() {
    for (const macho::Section& section : dylib_.source.sections)
      if (section.has_instructions() && !StubTable::is_plain_stubs(section, dylib_.source.cpu))
        scan(section);
    choose_stubs();
    for (Target& target : targets_)
      choose_replacement(target);
    for (const Site& site : sites_)
      patch(site, targets_[site.target]);
  }

private:
  void scan(const macho::Section& section) {
    symbols::PageTracker tracker(code_, section);
    const macho::Segment* segment = dylib_.source.segment_at(section.range.start);
    Calls& calls = dylib_.calls.emplace_back(section.range.start);
    constexpr std::uint64_t code_per_call = 16; // generous: room that is never touched costs nothing
    calls.sites.reserve(dylib_.source.contents(section).size() / code_per_call);
    const auto on_branch = [&](Address site, Word word) {
      const Address target = arm64::branch_target(word, site);
      const std::uint32_t callee = callee_of_address_.get(target, [&] {
        callees_.push_back({target, site});
        return static_cast<std::uint32_t>(callees_.size() - 1);
      });
      calls.sites.emplace_back(static_cast<std::uint32_t>(site - calls.section), callee);
    };
    const auto on_page = [&](Address site, Word word) {
      const Range page{arm64::adrp_page(word, site), page_size};
      if (const macho::Segment* holder = dylib_.source.segment_at(page.start);
          holder == nullptr || !holder->range.covers(page))
        note_page(site, word, tracker.uses_of(site));
    };
    code_.scan(section, segment != nullptr ? segment->range : section.range, on_branch, on_page);
  }

  // Apart from the scan, whose stream of code would push the tables that this needs out of the processor's cache.
  void choose_stubs() {
    constexpr Address no_call = 0, lost = 1;
    constexpr std::size_t ahead = 8;
    std::vector<Address>& stubs = dylib_.called_stubs;
    stubs.reserve(callees_.size());
    for (const auto [target, site] : callees_) {
      if (stubs.size() + ahead < callees_.size())
        dylib_.cache.prefetch(callees_[stubs.size() + ahead].address);
      // Code holds tables and constants too. One that reads as a branch to no code at all is left alone, silently.
      const bool is_call =
          !dylib_.source.contains(target) && (dylib_.cache.protection_at(target) & macho::vm_prot_execute) != 0;
      stubs.push_back(is_call ? stubs_.stub_for(target, site).value_or(lost) : no_call);
    }
    if (std::ranges::all_of(stubs, [](Address stub) { return stub > lost; }))
      return;
    for (Calls& calls : dylib_.calls)
      std::erase_if(calls.sites, [&](Calls::Site site) {
        if (stubs[site.stub] == lost)
          dylib_.losses.add(Loss::call, calls.section + site.offset);
        return stubs[site.stub] <= lost;
      });
  }

  std::uint32_t target_index(const symbols::PageUse& use) {
    const std::uint32_t index = target_of_address_.get(use.target, [&] {
      targets_.push_back({use.target, use.site});
      return static_cast<std::uint32_t>(targets_.size() - 1);
    });
    targets_[index].is_accessed |= arm64::is_access(use.word);
    return index;
  }

  // A compiler makes each adrp for one symbol, so the nearest use tells which.
  void note_page(Address adrp, Word word, const symbols::PageUses& uses) {
    const Address page = arm64::adrp_page(word, adrp);
    const auto touches_page = [&](const macho::Segment& segment) {
      return segment.is_own && segment.range.overlaps({page, page_size});
    };
    if (uses.certain.empty() && std::ranges::any_of(dylib_.source.segments, touches_page))
      return;
    if (uses.certain.empty() && uses.possible.empty()) {
      if (dylib_.cache.protection_at(page) != 0)
        dylib_.losses.add(Loss::reference, adrp);
      return;
    }
    const bool is_guess = uses.certain.empty();
    const std::vector<symbols::PageUse>& found = is_guess ? uses.possible : uses.certain;
    const Address nearest = found.front().target;
    if (dylib_.source.contains(nearest))
      return;

    const auto is_nearest = [&](const symbols::PageUse& use) { return use.target == nearest; };
    const bool is_doubtful =
        uses.escapes || !std::ranges::all_of(found, is_nearest) || std::ranges::any_of(uses.possible, is_nearest);
    sites_.push_back({adrp, word, target_index(found.front())});
    for (const symbols::PageUse& use : found)
      if (!dylib_.source.contains(use.target)) {
        const std::uint32_t index = target_index(use);
        targets_[index].is_pinned |= is_doubtful;
        if (!is_doubtful)
          sites_.push_back({use.site, use.word, index});
      }
  }

  /// The place in the image that has the same offset within its page as `address`.
  Address mirror_of(Address address, std::uint64_t pages) {
    const Address page = mirrors_.get(align_down(address, page_size) | pages,
                                      [&] { return dylib_.annex.add_zeros(Added::mirrored_pages, pages * page_size); });
    return page + (address % page_size);
  }

  std::optional<Address> pin_slot(const Target& target) {
    return got_.content_of_shared(target.address).transform([&](const macho::Pointer& pointer) {
      const Address slot = mirror_of(target.address, 1);
      if (pointer.is_null())
        dylib_.losses.add(Loss::missing_import_name, target.first_user);
      else
        dylib_.added_pointers.push_back({slot, pointer});
      return slot;
    });
  }

  void replace_string(Target& target, std::string_view text) {
    if (target.is_pinned && text.size() < page_size) {
      target.replacement = mirror_of(target.address, 2); // it may run on into the next page
      dylib_.annex.write(*target.replacement, text);
      return;
    }
    // The builder turns the load of a selector reference into an add of the pooled string.
    const auto reference = target.is_accessed ? std::nullopt : strings_.find_reference(target.address);
    target.becomes_load = reference.has_value();
    target.replacement = reference ? reference : strings_.own_copy(target.address, Added::selector_names);
  }

  void choose_replacement(Target& target) {
    const bool is_selector = strings_.find_reference(target.address).has_value();
    if (const symbols::Import* import = dylib_.imports.at(target.address)) { // likewise for the load of a constant slot
      target.becomes_load = !target.is_accessed && !target.is_pinned;
      if (target.becomes_load)
        target.replacement = got_.slot_for(binder_.bind(*import, {}));
    } else if (const auto text = is_selector ? dylib_.cache.find_c_string(target.address)
                                             : symbols::read_pooled_string(dylib_.cache, target.address)) {
      replace_string(target, *text);
    } else if (target.is_accessed || !dylib_.is_inside_or_at_end(target.address) ||
               dylib_.cache.image_at(target.address) == nullptr) {
      target.replacement = target.is_pinned ? pin_slot(target) : got_.replace_shared(target.address, target.first_user);
    }
    if (!target.replacement && !dylib_.is_inside_or_at_end(target.address) &&
        dylib_.cache.protection_at(target.address) != 0)
      dylib_.losses.add(Loss::reference, target.first_user);
  }

  void patch(const Site& site, const Target& target) {
    if (!target.replacement)
      return;
    const bool is_page = arm64::is_adrp(site.word);
    if (target.becomes_load && !is_page)
      dylib_.set_word(site.address, arm64::with_registers(arm64::pointer_load(dylib_.source.cpu.pointer_size()),
                                                          arm64::rd(site.word), arm64::rn(site.word)));
    dylib_.patches.emplace_back(site.address, *target.replacement,
                                is_page ? Patch::Kind::page : Patch::Kind::page_offset);
  }

  Dylib& dylib_;
  Binder& binder_;
  Got& got_;
  StubTable& stubs_;
  ObjcStrings& strings_;
  symbols::CodeMap code_;
  std::vector<Callee> callees_;
  AddressMap<std::uint32_t> callee_of_address_;
  std::vector<Target> targets_;
  AddressMap<std::uint32_t> target_of_address_;
  std::vector<Site> sites_;
  AddressMap<Address> mirrors_;
};

} // namespace

void restore_arm64_code(Dylib& dylib, Binder& binder, Got& got, StubTable& stubs, ObjcStrings& strings) {
  CodeRestorer(dylib, binder, got, stubs, strings).run();
}

} // namespace uncache::extract
