#pragma once

#include "macho/address_space.h"
#include "symbols/imports.h"

#include <optional>

namespace uncache::symbols {

/// Where a call ends up, once every stub on the way is followed.
struct Destination {
  /// Absent if the way ends at a bind, a null, or a slot that cannot be read. Of several copies, the canonical one.
  std::optional<Address> address{};
  /// The last slot that was read on the way.
  std::optional<Address> slot{};
  /// In a file: the bind that this slot holds.
  const macho::Bind* bind = nullptr;
  /// The slot is null, or the stub stands for a missing weak import.
  bool is_null = false;
  bool passed_stub = false;
  bool sets_selector = false;
  /// The selector's string, where it is known.
  std::optional<Address> selector{};
};

/// Follows the image's own stubs, another's, islands, far stubs, selector stubs and branch pools. It never enters a
/// function, even one that is a lone branch. `imports`, if given, are known ends, which saves asking whose code that
/// is.
[[nodiscard]] Destination follow(const macho::AddressSpace& space, Address target,
                                 const ImportTable* imports = nullptr);

/// What is stored at `slot`, without going further.
[[nodiscard]] Destination read_slot(const macho::AddressSpace& space, Address slot);

} // namespace uncache::symbols
