#pragma once

#include "extract/got.h"
#include "extract/objc_strings.h"

#include <optional>

namespace uncache::extract {

/// The image's own stubs. The builder points them at shared slots or straight at their targets, sends calls past them,
/// and from OS 27 removes them.
class StubTable {
public:
  /// Points each stub that is left at the image's own GOT.
  StubTable(Dylib& dylib, Binder& binder, Got& got, ObjcStrings& strings);

  /// Such a section is the constructor's business. Any other is repaired as ordinary code.
  [[nodiscard]] static bool is_plain_stubs(const macho::Section& section, macho::Cpu cpu);

  /// The image's stub in place of a branch from `site` to `target`, outside the image; nothing if that leads to no
  /// name.
  std::optional<Address> stub_for(Address target, Address site);

private:
  void repair(Address stub);
  std::optional<Address> slot_for(Address origin, const symbols::Destination& destination, Address site);
  void write_stub(Address at, Address slot);
  void name_stub(Address stub, Address slot);
  std::optional<Address> selector_stub(Address selector, Address slot);

  Dylib* dylib_;
  Binder* binder_;
  Got* got_;
  ObjcStrings* strings_;
  AddressMap<Address> stub_of_slot_;
  AddressMap<Address> stub_of_selector_;
  AddressMap<Address> null_slots_;
};

} // namespace uncache::extract
