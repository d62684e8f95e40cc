#include "symbols/destination.h"

#include "macho/image.h"
#include "symbols/stubs.h"

namespace uncache::symbols {
namespace {

constexpr int most_hops = 16; // branch pools make the longest real chains

/// A stub made direct for a missing weak import aims at 0, which its adrp cannot reach: the page wraps at 33 bits.
bool is_wrapped_null(Address target) { return bits(target, 0, 33) == 0; }

bool may_be_stub(const macho::Image* owner, Address address) {
  const macho::Section* section = owner != nullptr ? owner->section_at(address) : nullptr;
  return section == nullptr || section->is_stubs();
}

/// A function with a resolver is exported as its stub, whose slot at first leads to a helper in the same image.
bool is_resolver_stub(const macho::Image& owner, Address stub, Address target) {
  const macho::Section* section = owner.section_at(target);
  if (section == nullptr || (section->name != "__resolver_help" && section->name != "__stub_helper"))
    return false;
  bool exported = false;
  owner.exports().for_each([&](std::string_view, const macho::Export& found) { exported |= found.address == stub; });
  return exported;
}

/// `pointer` is what `slot` holds.
void load(const macho::AddressSpace& space, Address slot, const std::optional<macho::Pointer>& pointer,
          Destination& destination) {
  destination.slot.emplace(slot);
  destination.address.reset();
  if (!pointer)
    destination.is_null = space.is_null(slot);
  else if (pointer->is_bind())
    destination.bind = &space.binds()[pointer->bind];
  else
    destination.address.emplace(pointer->target);
}

/// Returns whether it moved on.
bool pass_stub(const macho::AddressSpace& space, Destination& destination) {
  const Address at = *destination.address;
  const macho::Image* owner = space.image_at(at);
  const auto stub = may_be_stub(owner, at) ? decode_stub(space, at) : std::nullopt;
  if (!stub)
    return false;
  switch (stub->kind) {
  case Stub::Kind::direct:
    destination.is_null = is_wrapped_null(stub->address);
    destination.address.emplace(stub->address);
    if (destination.is_null)
      destination.address.reset();
    return true;
  case Stub::Kind::through_slot: {
    const auto pointer = space.pointer_at(stub->address);
    if (owner != nullptr && pointer && !pointer->is_bind() && is_resolver_stub(*owner, at, pointer->target))
      return false;
    load(space, stub->address, pointer, destination);
    return true;
  }
  default:
    if (destination.sets_selector || !decode_stub(space, at + 8))
      return false;
    destination.sets_selector = true;
    destination.selector = stub->kind == Stub::Kind::selector ? stub->address : read_slot(space, stub->address).address;
    destination.address = at + 8;
    return true;
  }
}

} // namespace

Destination follow(const macho::AddressSpace& space, Address target, const ImportTable* imports) {
  Destination destination{.address = target};
  for (int hop = 0; destination.address; ++hop) {
    if (imports != nullptr && imports->at(*destination.address) != nullptr)
      return destination;
    if (hop == most_hops)
      return {.passed_stub = true};
    if (!pass_stub(space, destination))
      break;
    destination.passed_stub = true;
  }
  if (destination.address)
    destination.address = space.canonical(*destination.address);
  return destination;
}

Destination read_slot(const macho::AddressSpace& space, Address slot) {
  Destination destination;
  load(space, slot, space.pointer_at(slot), destination);
  if (destination.address)
    destination.address = space.canonical(*destination.address);
  return destination;
}

} // namespace uncache::symbols
