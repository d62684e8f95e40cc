#pragma once

#include "macho/address_space.h"

#include <optional>

namespace uncache::symbols {

/// What one stub does. Only whole shapes match, registers included: an ordinary getter also starts with adrp and ldr.
struct Stub {
  enum class Kind : std::uint8_t {
    direct,             ///< jumps to `address`
    through_slot,       ///< jumps to the pointer stored at `address`
    selector,           ///< sets the selector to the string at `address`; another stub follows 8 bytes on
    selector_reference, ///< the same, with the string's address stored at `address`
  };
  Kind kind = Kind::direct;
  Address address = 0;
};

[[nodiscard]] std::optional<Stub> decode_stub(const macho::AddressSpace& space, Address address);

} // namespace uncache::symbols
