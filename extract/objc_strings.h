#pragma once

#include "extract/dylib.h"

#include <optional>
#include <string_view>

namespace uncache::extract {

/// The builder keeps one copy of each selector for the whole cache, and in some generations of each class name and
/// type too. This finds or makes the image's own.
class ObjcStrings {
public:
  /// Points the image's selector references at its own strings.
  explicit ObjcStrings(Dylib& dylib);

  /// The image's own copy of the string at `address`. A new one goes to the section `kind`.
  std::optional<Address> own_copy(Address address, Added kind);

  /// The image's reference to the selector whose string was at `address`, if it has one.
  [[nodiscard]] std::optional<Address> find_reference(Address address) const;
  /// The same, made if need be.
  std::optional<Address> reference_to(Address address);

private:
  struct OwnString {
    std::string_view text;
    Address address = 0;
  };
  void index_own_strings(Added kind);

  Dylib* dylib_;
  AddressMap<Address> references_;
  AddressMap<OwnString> by_hash_;
  std::array<bool, added_kinds> indexed_{};
};

} // namespace uncache::extract
