#pragma once

#include "macho/image.h"
#include "symbols/resolver.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace uncache::symbols {

/// What lies at an address. Whatever is not known is absent.
struct Place {
  enum class Kind : std::uint8_t { code, data, stub, got, cfstring, string };

  Address address = 0;
  Kind kind = Kind::data;
  const macho::Image* image = nullptr; ///< null in an island, a shared GOT or a cache-wide table
  const macho::Section* section = nullptr;
  /// The symbol that it lies in. For a stub or a GOT slot, the one that this stands for.
  std::optional<std::string> symbol{};
  /// Where that symbol, stub, slot or string starts, or the function that has no name.
  std::optional<Address> start{};
  std::optional<std::string> text{}; ///< of a string, or of the one that a pointer leads to
  std::optional<Name> target{};      ///< where a stub or a stored pointer leads
  bool is_mapped = true;
  std::string fault{}; ///< if not empty, why there is no answer
};

[[nodiscard]] std::string_view to_string(Place::Kind kind);

/// One Place for each address, in the same order. It holds the names of one image at a time.
[[nodiscard]] std::vector<Place> find_places(const macho::AddressSpace& space, std::span<const Address> addresses);

} // namespace uncache::symbols
