#pragma once

#include "macho/image.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace uncache::objc {

/// A class, category or protocol, in one form for all three. Whatever cannot be read is absent.
struct Interface {
  using Name = std::optional<std::string_view>;
  enum class Kind : std::uint8_t { protocol, cls, category };

  struct Method {
    char kind = '-';
    Name selector;
    Name types;
    Name extended_types{}; ///< with the classes of objects; protocols only
    std::optional<Address> address{};
    bool is_optional = false;
  };
  struct Property {
    Name name;
    Name attributes;
    bool is_of_class = false;
  };
  struct Ivar {
    Name name;
    Name type;
    std::optional<std::uint32_t> offset;
    std::uint32_t size = 0;
  };

  Kind kind = Kind::cls;
  Address address = 0;
  Name name;       ///< of a category, that of its class
  Name category{}; ///< a category's own name
  Name superclass{};
  bool is_root = false;
  bool has_unreadable_list = false;
  std::uint32_t instance_size = 0;
  std::vector<Name> protocols{};
  std::vector<Ivar> ivars{};
  std::vector<Property> properties{};
  /// Required before optional ones, then class methods first, then by selector: a cache loses the source's order.
  std::vector<Method> methods{};
};

[[nodiscard]] std::string_view to_string(Interface::Kind kind);

/// Protocols, classes and categories. A name that the metadata has lost, as in the files of Apple's extractor, comes
/// from the symbol at that address, if there is exactly one that fits.
[[nodiscard]] std::vector<Interface> read_interfaces(const macho::Image& image);

} // namespace uncache::objc
