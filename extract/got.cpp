#include "extract/got.h"

#include <algorithm>

namespace uncache::extract {
namespace {

using macho::Pointer;
using macho::Signing;

Added kind_for(Signing signing) {
  return !signing.is_signed ? Added::got : signing == Signing::for_stub() ? Added::auth_got : Added::auth_ptr;
}

Added kind_of(const macho::Section& section) {
  return section.name == "__auth_ptr"         ? Added::auth_ptr
         : section.name.ends_with("auth_got") ? Added::auth_got
                                              : Added::got;
}

} // namespace

Got::Got(Dylib& dylib, Binder& binder) : dylib_(&dylib), binder_(&binder) {
  for (const macho::Section& section : dylib.source.sections)
    if (section.role == macho::Section::Role::got)
      survey(section);
  for (auto& [kind, slots] : free_slots_)
    std::ranges::reverse(slots);
}

// A zero is free if the builder moved that slot away. But a missing import in a slot that it left alone is a zero too,
// and code still reads that one.
bool Got::may_reuse_unnamed(const macho::Section& section) const {
  const auto imports = dylib_->imports.all();
  const bool merges_auth_ptr = dylib_->cache.header().reaches(offsetof(dsc::Header, tproMappingsOffset));
  if (section.type() != macho::s_regular || (section.name == "__auth_ptr" && !merges_auth_ptr))
    return false;
  return std::ranges::none_of(imports,
                              [](const symbols::Import& import) { return import.is_missing && import.ordinal <= 0; });
}

void Got::survey(const macho::Section& section) {
  const unsigned width = dylib_->source.cpu.pointer_size();
  const Added kind = kind_of(section);
  const bool may_reuse = may_reuse_unnamed(section);
  const macho::PointerEncoding plain{.width = width};
  const ByteView bytes = dylib_->source.contents(section);
  std::span<const macho::Fixup> held = macho::fixups_in(dylib_->pointers, section.range);

  for (Address slot = section.range.start; section.range.covers({slot, width}); slot += width) {
    while (!held.empty() && held.front().slot < slot)
      held = held.subspan(1);
    if (!held.empty() && held.front().slot == slot) {
      const Pointer& pointer = held.front().pointer;
      if (Address& known = known_slot(pointer); known == 0)
        known = slot;
      dylib_->indirect_symbols.set(slot, binder_->symbol_of(pointer));
    } else if (plain.decode(bytes, slot - section.range.start).is_pointer) {
      continue; // a lost pointer, or a lazily loaded library's own chain
    } else if (const symbols::Import* import = dylib_->resolver.listed_import(slot)) {
      fill(slot, binder_->bind(*import, kind == Added::auth_got ? Signing::for_stub() : Signing{}));
    } else if (may_reuse) {
      free_slots_[kind].push_back(slot);
    }
  }
}

Address& Got::known_slot(const Pointer& pointer) {
  const Signing signing = pointer.signing;
  if (!pointer.is_bind() || kind_for(signing) == Added::auth_ptr) {
    const unsigned how = signing.is_signed ? 8U + (2U * signing.key) + (signing.address_diversity ? 1U : 0U) : 0U;
    return other_slots_[{pointer.target, pointer.bind, pointer.top_byte, signing.diversity, how}];
  }
  if (pointer.bind >= slots_of_bind_.size())
    slots_of_bind_.resize(std::max<std::size_t>(dylib_->binds.capacity(), pointer.bind + 1));
  return slots_of_bind_[pointer.bind][signing.is_signed ? 1 : 0];
}

Address Got::take_slot(Signing signing) {
  std::vector<Address>& free = free_slots_[kind_for(signing)];
  if (free.empty())
    return dylib_->annex.add_zeros(kind_for(signing), dylib_->source.cpu.pointer_size());
  const Address slot = free.back();
  free.pop_back();
  return slot;
}

void Got::fill(Address slot, const Pointer& pointer) {
  dylib_->added_pointers.push_back({slot, pointer});
  dylib_->indirect_symbols.set(slot, binder_->symbol_of(pointer));
  if (Address& known = known_slot(pointer); known == 0)
    known = slot;
}

Address Got::slot_for(const Pointer& pointer) {
  if (const Address known = known_slot(pointer); known != 0)
    return known;
  const Address slot = take_slot(pointer.signing);
  fill(slot, pointer);
  return slot;
}

Address Got::null_slot(Signing signing) { return take_slot(signing); }

bool Got::is_shared_slot(Address address) const {
  const dsc::Cache& cache = dylib_->cache;
  if (address % dylib_->source.cpu.pointer_size() != 0 || dylib_->source.contains(address) ||
      !cache.may_hold_pointer(address))
    return false;
  const symbols::Destination content = symbols::read_slot(cache, address);
  const bool is_import = content.address ? dylib_->imports.below(*content.address) != nullptr ||
                                               dylib_->imports.at(*content.address) != nullptr
                                         : content.is_null && dylib_->imports.has_missing();
  return is_import && cache.image_at(address) == nullptr; // last, since it reads the header of every image
}

std::optional<Pointer> Got::content_of_shared(Address slot) {
  if (slot % dylib_->source.cpu.pointer_size() != 0 || (dylib_->cache.protection_at(slot) & macho::vm_prot_write) == 0)
    return std::nullopt;
  const symbols::Destination destination = symbols::read_slot(dylib_->cache, slot);
  const auto stored = dylib_->cache.pointer_at(slot);
  if (const symbols::Import* import = dylib_->resolver.match(slot, destination).import; import != nullptr)
    return binder_->bind(*import, stored ? stored->signing : Signing{});
  if (stored)
    return binder_->for_pointer(*stored);
  return destination.is_null && dylib_->imports.has_missing() ? std::optional(Pointer{}) : std::nullopt;
}

std::optional<Address> Got::replace_shared(Address slot, Address user) {
  return replaced_.get(slot, [&] {
    return content_of_shared(slot).transform([&](const Pointer& pointer) {
      if (!pointer.is_null())
        return slot_for(pointer);
      dylib_->losses.add(Loss::missing_import_name, user);
      return null_slot({});
    });
  });
}

} // namespace uncache::extract
