#pragma once

#include "extract/binder.h"

#include <array>
#include <map>
#include <tuple>
#include <vector>

namespace uncache::extract {

/// The image's own GOT. The builder zeroes most of its slots in favour of shared ones, and from OS 27 removes them.
class Got {
public:
  /// Binds each zeroed slot that the indirect symbol table still names. The image's pointers must be bound already.
  Got(Dylib& dylib, Binder& binder);

  /// A slot of the image that holds `pointer`: one that already does, else a zeroed one, else a new one.
  Address slot_for(const macho::Pointer& pointer);
  /// A null slot, for a missing weak import whose name is lost.
  Address null_slot(macho::Signing signing);

  /// For an address that is only a guess: whether it is a slot outside all images that holds one of this image's
  /// imports, or the null of a missing import.
  [[nodiscard]] bool is_shared_slot(Address address) const;
  /// What the cache's shared `slot` holds, as this image names it: a null pointer for a missing import that has no
  /// name, and nothing if it is no such slot.
  std::optional<macho::Pointer> content_of_shared(Address slot);
  /// The image's own slot in place of that one. `user` is the place to report if the name is lost.
  std::optional<Address> replace_shared(Address slot, Address user);

private:
  void survey(const macho::Section& section);
  [[nodiscard]] bool may_reuse_unnamed(const macho::Section& section) const;
  Address& known_slot(const macho::Pointer& pointer);
  Address take_slot(macho::Signing signing);
  void fill(Address slot, const macho::Pointer& pointer);

  Dylib* dylib_;
  Binder* binder_;
  std::vector<std::array<Address, 2>> slots_of_bind_; ///< plain, and signed for a stub
  std::map<std::tuple<Address, unsigned, unsigned, std::uint16_t, unsigned>, Address> other_slots_;
  std::map<Added, std::vector<Address>> free_slots_;
  AddressMap<std::optional<Address>> replaced_;
};

} // namespace uncache::extract
