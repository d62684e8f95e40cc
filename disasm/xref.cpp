#include "disasm/xref.h"

#include "disasm/references.h"
#include "support/parallel.h"

#include <algorithm>

namespace uncache::disasm {
namespace {

using Kind = Xref::Kind;

std::vector<Range> writable_pieces(const dsc::Cache& cache) {
  constexpr std::uint64_t piece_size = 64 << 10; // its pointers stay in the processor's cache
  std::vector<Range> pieces;
  for (const dsc::Subcache& file : cache.files())
    for (const dsc::MappingInfo& mapping : file.mappings)
      if (!file.is_symbols && file.fault.empty() && (mapping.protection & macho::vm_prot_write) != 0)
        for (std::uint64_t offset = 0; offset < mapping.range.size; offset += piece_size)
          pieces.push_back({mapping.range.start + offset, std::min(piece_size, mapping.range.size - offset)});
  std::ranges::sort(pieces, {}, &Range::start);
  return pieces;
}

/// Tells what leads to the sought, and finds the references of one image with that.
class Search {
public:
  Search(Analysis& analysis, const Sought& sought) : analysis_(analysis), sought_(sought) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  std::vector<Xref> run();

protected:
  /// Each gives Xref::target if there is a match.
  virtual std::optional<Address> follow_branch(Address target) = 0;
  virtual std::optional<Address> read_slot(Address slot) = 0;
  [[nodiscard]] virtual bool wants(Range range) const = 0;
  virtual void add_pointers(Range segment, std::vector<Xref>& found) = 0;

  [[nodiscard]] Analysis& analysis() const { return analysis_; }
  [[nodiscard]] const Sought& sought() const { return sought_; }

private:
  Address end_of_branch(Address target) {
    return branches_.get(target,
                         [&] { return sought_.has(target) ? target : follow_branch(target).value_or(elsewhere); });
  }
  std::optional<Address> match_branch(Address target);
  std::optional<Xref> match(const Reference& reference);
  [[nodiscard]] bool may_be_called(const Xref& xref) const;
  void add_indirect_calls(std::vector<Xref>& found);

  Analysis& analysis_;
  const Sought& sought_;
  static constexpr Address elsewhere = UINT64_MAX;
  AddressMap<Address> branches_{1024}; ///< Xref::target, or `elsewhere`
};

std::optional<Address> Search::match_branch(Address target) {
  const Address end = end_of_branch(target);
  return end != elsewhere ? std::optional(end) : std::nullopt;
}

std::optional<Xref> Search::match(const Reference& reference) {
  using enum Reference::Kind;
  const auto found = [&](std::optional<Address> target, Kind kind) {
    return target.transform([&](Address address) { return Xref{reference.site, address, kind}; });
  };
  if (reference.kind == call || reference.kind == tail_call)
    return found(match_branch(reference.target), reference.kind == call ? Kind::call : Kind::tail_call);
  if (sought_.has(reference.target))
    return found(reference.target, reference.kind == address ? Kind::address
                                   : reference.kind == load  ? Kind::load
                                                             : Kind::store);
  // On arm64e, a signed pointer's load comes after an `add` that forms its slot's address.
  if (reference.kind == load || (reference.kind == address && is_got_slot(analysis_.image(), reference.target)))
    return found(read_slot(reference.target), Kind::load);
  return std::nullopt;
}

bool Search::may_be_called(const Xref& xref) const {
  if (xref.kind != Kind::load && xref.kind != Kind::address)
    return false;
  const macho::AddressSpace& space = analysis_.image().space();
  if (const macho::Image* owner = xref.target != 0 ? space.image_at(xref.target) : nullptr)
    if (const macho::Section* section = owner->section_at(xref.target))
      return section->role != macho::Section::Role::data;
  return !space.objc_pool().contains(xref.target);
}

void Search::add_indirect_calls(std::vector<Xref>& found) {
  std::vector<Xref> calls;
  Range traced;
  for (const Xref& xref : found) {
    const auto function =
        !traced.contains(xref.site) && may_be_called(xref) ? analysis_.function_at(xref.site) : std::nullopt;
    if (!function)
      continue;
    traced = *function;
    for (const Call& call : analysis_.trace(traced).calls) {
      const auto target = call.target               ? match_branch(*call.target)
                          : !call.slot              ? std::nullopt
                          : sought_.has(*call.slot) ? call.slot
                                                    : read_slot(*call.slot);
      if (target)
        calls.push_back({call.site, *target, call.is_tail ? Kind::tail_call : Kind::call});
    }
  }
  found.append_range(calls);
}

std::vector<Xref> Search::run() {
  const macho::Section* text = analysis_.image().find_section("__text");
  const Range functions = text != nullptr ? text->range : Range{};
  const ReferenceFilter filter{[&](Address target) {
                                 return functions.contains(target) ? sought_.has(target)
                                                                   : end_of_branch(target) != elsewhere;
                               },
                               [&](Range range) { return wants(range); }};
  std::vector<Xref> found;
  for (const Reference& reference : find_references(analysis_.code(), filter))
    if (const auto xref = match(reference))
      found.push_back(*xref);
  add_indirect_calls(found);
  for (const macho::Segment& segment : analysis_.image().segments)
    if (segment.is_own)
      add_pointers(segment.range, found);

  // x86_64 loads and calls in one instruction, which counts as the call.
  const auto order = [](const Xref& xref) { return std::tuple(xref.site, xref.target, xref.kind); };
  if (!std::ranges::is_sorted(found, {}, order))
    std::ranges::sort(found, {}, order);
  const auto place = [](const Xref& xref) { return std::pair(xref.site, xref.target); };
  found.erase(std::ranges::unique(found, {}, place).begin(), found.end());
  return found;
}

/// For every image of a cache in turn. It goes by addresses alone, so it needs none of the image's tables.
class SearchByAddress final : public Search {
public:
  SearchByAddress(Analysis& analysis, const Sought& sought, std::span<const Xref> pointers,
                  std::span<const Address> of_interest)
      : Search(analysis, sought), pointers_(pointers), of_interest_(of_interest) {}

private:
  std::optional<Address> follow_branch(Address target) override {
    const symbols::Destination destination = symbols::follow(analysis().image().space(), target);
    for (const std::optional<Address>& passed : {destination.address, destination.selector, destination.slot})
      if (passed && sought().has(*passed))
        return passed;
    return std::nullopt;
  }

  std::optional<Address> read_slot(Address slot) override {
    const auto found = std::ranges::lower_bound(pointers_, slot, {}, &Xref::site);
    return found != pointers_.end() && found->site == slot ? std::optional(found->target) : std::nullopt;
  }

  [[nodiscard]] bool wants(Range range) const override {
    const auto next = std::ranges::lower_bound(of_interest_, range.start);
    return next != of_interest_.end() && range.contains(*next);
  }

  void add_pointers(Range segment, std::vector<Xref>& found) override {
    for (auto next = std::ranges::lower_bound(pointers_, segment.start, {}, &Xref::site);
         next != pointers_.end() && segment.contains(next->site); ++next)
      found.push_back(*next);
  }

  std::span<const Xref> pointers_;
  std::span<const Address> of_interest_;
};

/// For one image, whose imports may have no address.
class SearchByName final : public Search {
public:
  using Search::Search;

private:
  [[nodiscard]] std::optional<Address> match(const symbols::Name& name) const {
    if (name.definer != nullptr && &name.definer->space() == &analysis().image().space() && sought().has(*name.address))
      return name.address;
    std::string_view symbol = name.symbol ? std::string_view(*name.symbol) : "";
    if (name.selector)
      symbol.remove_suffix(name.selector->size() + 1);
    const bool is_named = name.addend == 0 && std::ranges::contains(sought().imports, symbol);
    return is_named || (name.selector && name.selector == sought().selector) ? std::optional<Address>(0) : std::nullopt;
  }

  std::optional<Address> follow_branch(Address target) override {
    const symbols::Destination destination = analysis().resolver().follow(target);
    for (const std::optional<Address>& passed : {destination.selector, destination.slot})
      if (passed && sought().has(*passed))
        return passed;
    return match(analysis().resolver().name_call(target));
  }

  std::optional<Address> read_slot(Address slot) override {
    const macho::Image& image = analysis().image();
    if (const auto address = symbols::read_slot(image.space(), slot).address)
      return sought().has(*address) && !sought().is_part_of_cfstring(slot) ? address : std::nullopt;
    return match(analysis().resolver().name_slot(slot));
  }

  [[nodiscard]] bool wants(Range /*range*/) const override { return true; }

  void add_pointers(Range segment, std::vector<Xref>& found) override {
    const macho::AddressSpace& space = analysis().image().space();
    std::vector<macho::Fixup> fixups;
    space.collect_pointers({segment.start, std::min(segment.size, space.find_bytes(segment.start).size())}, fixups);
    for (const macho::Fixup& fixup : fixups)
      if (const auto target = read_slot(fixup.slot))
        found.push_back({fixup.slot, *target, Kind::pointer});
  }
};

} // namespace

XrefSearch::XrefSearch(const symbols::Scope& scope, Sought sought)
    : cache_(scope.sole_image() == nullptr ? dynamic_cast<const dsc::Cache*>(&scope.space()) : nullptr),
      sought_(std::move(sought)) {
  if (cache_ == nullptr)
    return;
  find_pointers(*cache_);
  of_interest_ = sought_.addresses;
  for (const Xref& pointer : pointers_)
    of_interest_.push_back(pointer.site);
  std::ranges::inplace_merge(of_interest_, of_interest_.begin() + std::ssize(sought_.addresses));
}

void XrefSearch::find_pointers(const dsc::Cache& cache) {
  const std::vector<Range> pieces = writable_pieces(cache);
  std::vector<std::vector<Xref>> found(pieces.size());
  std::vector<std::string> faults(pieces.size());
  parallel_for(pieces.size(), [&](std::size_t index) {
    thread_local std::vector<macho::Fixup> fixups;
    fixups.clear();
    try {
      cache.collect_pointers(pieces[index], fixups);
      for (const macho::Fixup& fixup : fixups)
        if (const Address target = cache.canonical(fixup.pointer.target);
            sought_.has(target) && !sought_.is_part_of_cfstring(fixup.slot))
          found[index].push_back({fixup.slot, target, Kind::pointer});
    } catch (const Error& error) {
      faults[index] = error.what();
    }
  });
  for (const std::vector<Xref>& some : found)
    pointers_.append_range(some);
  for (const dsc::Subcache& file : cache.files())
    if (!file.is_symbols)
      faults.push_back(file.fault);
  for (const std::string& fault : faults)
    if (!fault.empty() && !std::ranges::contains(faults_, fault))
      faults_.push_back(fault);
}

std::vector<Xref> XrefSearch::in(Analysis& analysis) const {
  return cache_ != nullptr ? SearchByAddress(analysis, sought_, pointers_, of_interest_).run()
                           : SearchByName(analysis, sought_).run();
}

std::vector<Xref> XrefSearch::outside_images() const {
  std::vector<Xref> found = pointers_;
  std::erase_if(found, [&](const Xref& pointer) { return cache_->image_at(pointer.site) != nullptr; });
  return found;
}

} // namespace uncache::disasm
