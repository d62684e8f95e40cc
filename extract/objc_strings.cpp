#include "extract/objc_strings.h"

#include <functional>

namespace uncache::extract {
namespace {

std::uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text) >> 1; }

} // namespace

ObjcStrings::ObjcStrings(Dylib& dylib) : dylib_(&dylib) {
  const macho::Section* first = dylib.source.find_section("__objc_selrefs");
  if (first == nullptr)
    return;
  const std::span<const macho::Fixup> listed = dylib.pointers_in(first->range);
  const std::size_t expected = listed.size();
  const Range pool = dylib.cache.objc_pool();
  const ByteView strings = dylib.cache.find_bytes(pool.start);
  for (const macho::Fixup& reference : listed)
    strings.prefetch(reference.pointer.target - pool.start);
  references_ = AddressMap<Address>(expected);
  by_hash_ = AddressMap<OwnString>(expected);
  for (const macho::Section& section : dylib.source.sections)
    if (section.name == "__objc_selrefs")
      for (macho::Fixup& reference : dylib.pointers_in(section.range)) {
        Address& target = reference.pointer.target;
        references_.insert(target, reference.slot);
        target = own_copy(target, Added::selector_names).value_or(target);
      }
}

void ObjcStrings::index_own_strings(Added kind) {
  const macho::Section* section = dylib_->source.find_section(dylib_->annex.header(kind).name);
  const ByteView strings = section != nullptr ? dylib_->source.contents(*section) : ByteView();
  for (std::uint64_t offset = 0; const auto text = strings.find_c_string(offset); offset += text->size() + 1)
    by_hash_.insert(hash_of(*text), {*text, section->range.start + offset});
}

std::optional<Address> ObjcStrings::own_copy(Address address, Added kind) {
  if (dylib_->is_inside(address))
    return address;
  const auto text = dylib_->cache.find_c_string(address);
  if (!text)
    return std::nullopt;
  if (!std::exchange(indexed_[std::to_underlying(kind)], true))
    index_own_strings(kind);
  const OwnString own =
      by_hash_.get(hash_of(*text), [&] { return OwnString{*text, dylib_->annex.add_string(kind, *text)}; });
  return own.text == *text ? own.address : dylib_->annex.add_string(kind, *text);
}

std::optional<Address> ObjcStrings::find_reference(Address address) const {
  const Address* slot = references_.find(address);
  return slot != nullptr ? std::optional(*slot) : std::nullopt;
}

std::optional<Address> ObjcStrings::reference_to(Address address) {
  if (const auto slot = find_reference(address))
    return slot;
  return own_copy(address, Added::selector_names).transform([&](Address own) {
    const Address slot = dylib_->annex.add_zeros(Added::selector_references, dylib_->source.cpu.pointer_size());
    dylib_->added_pointers.push_back({slot, {own}});
    return references_.insert(address, slot);
  });
}

} // namespace uncache::extract
