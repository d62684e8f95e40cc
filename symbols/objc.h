#pragma once

#include "macho/image.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// An image's Objective-C metadata as its source declared it, whether it lies in a file or in a cache of any generation.
// Each part says where it is stored, so that extraction can repair it. What cannot be read is absent.
namespace uncache::objc {

/// A string, and the field that leads to it.
struct Text {
  Address field = 0;
  std::optional<Address> address{};
  std::optional<std::string_view> text{};
};

/// Where a list is. In a cache, `field` may lead to it by way of a list of lists.
struct ListPlace {
  Address field = 0;
  std::optional<Address> address{};
  bool is_of_lists = false;
  bool is_unknown = false; ///< the field is not null, but what it leads to cannot be read
};

struct Method {
  Text selector;
  Text types;
  std::optional<Address> code;
};

struct MethodList {
  static constexpr std::uint32_t relative = 0x80000000, direct_selectors = 0x40000000, direct_types = 0x20000000,
                                 uniqued_and_sorted = 0x3;
  ListPlace place;
  std::uint32_t flags = 0; ///< the list's first word
  std::vector<Method> methods{};
};

struct Property {
  Text name;
  Text attributes;
};

struct PropertyList {
  ListPlace place;
  std::vector<Property> properties{};
};

struct Ivar {
  Text name;
  Text type;
  std::optional<std::uint32_t> offset;
  std::uint32_t size = 0;
};

struct ProtocolList {
  ListPlace place;
  std::vector<std::optional<std::string_view>> names{};
};

/// class_ro_t: one side of a class.
struct ClassData {
  Address address = 0; ///< of the class or metaclass object
  std::uint32_t instance_size = 0;
  Text name{};
  Text ivar_layout{};
  Text weak_ivar_layout{};
  MethodList methods{};
  ProtocolList protocols{};
  PropertyList properties{};
  std::vector<Ivar> ivars{};
};

struct Class {
  ClassData instance;
  ClassData meta;
  std::optional<std::string_view> superclass;
  bool is_root = false; ///< tells a class that has no superclass from one whose superclass is unknown
};

struct Category {
  Address address = 0;
  Text name;
  std::optional<std::string_view> class_name;
  MethodList instance_methods;
  MethodList class_methods;
  ProtocolList protocols;
  PropertyList properties;
  PropertyList class_properties{};
};

struct Protocol {
  Address address = 0;
  Text name;
  ProtocolList protocols;
  /// Instance, class, optional instance and optional class methods.
  std::array<MethodList, 4> methods;
  PropertyList properties;
  PropertyList class_properties{};
  /// Types with class names, for the methods of all four lists in turn; empty if there are none.
  std::vector<Text> extended_types{};
  Text demangled_name{};
};

class Reader {
public:
  explicit Reader(const macho::Image& image);

  [[nodiscard]] std::vector<Class> classes();
  [[nodiscard]] std::vector<Category> categories();
  /// The image's own copies, each once.
  [[nodiscard]] std::vector<Protocol> protocols();
  [[nodiscard]] Protocol protocol_at(Address address);

  /// The name of the class that the pointer at `slot` leads or is bound to.
  [[nodiscard]] std::optional<std::string_view> class_name_at(Address slot) const;
  [[nodiscard]] std::optional<std::string_view> protocol_name(Address protocol) const;
  /// The string that the pointer at `field` leads to.
  [[nodiscard]] Text text_at(Address field) const;

private:
  struct Entries {
    Address first = 0;
    std::uint32_t flags = 0;
    std::uint32_t stride = 0;
    std::uint32_t count = 0;
  };

  [[nodiscard]] std::optional<Address> pointer(Address slot) const;
  [[nodiscard]] Text text(Address field, std::optional<Address> address) const;
  [[nodiscard]] std::optional<Address> data_of(Address cls) const;
  [[nodiscard]] std::vector<Address> listed(std::string_view section) const;
  [[nodiscard]] ListPlace place_of(Address field) const;
  [[nodiscard]] Entries entries(const ListPlace& place, std::uint32_t least_stride);
  void spend(std::uint64_t count);

  [[nodiscard]] Method relative_method(Address entry, std::uint32_t flags) const;
  [[nodiscard]] MethodList methods(Address field);
  [[nodiscard]] PropertyList properties(Address field);
  [[nodiscard]] ProtocolList protocol_list(Address field);
  [[nodiscard]] ClassData class_data(Address cls);

  const macho::Image* image_;
  const macho::AddressSpace* space_;
  std::uint64_t width_;
  std::uint64_t entries_left_ = 1 << 16;
};

} // namespace uncache::objc
