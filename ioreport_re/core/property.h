#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ioreport {

/// A value in the I/O Registry. std::monostate stands for any kind that is not listed.
struct Property {
  using Data = std::vector<std::byte>;
  using Array = std::vector<Property>;
  using Dictionary = std::map<std::string, Property, std::less<>>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Data, Array, Dictionary> value;

  /// Null if it is of another kind.
  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&value);
  }

  /// Null unless this is a dictionary that has a T under `key`.
  template <typename T>
  [[nodiscard]] const T* find(std::string_view key) const {
    const auto* entries = as<Dictionary>();
    if (entries == nullptr)
      return nullptr;
    const auto found = entries->find(key);
    return found == entries->end() ? nullptr : found->second.template as<T>();
  }

  friend bool operator==(const Property&, const Property&) = default;
};

} // namespace ioreport
