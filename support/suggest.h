#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace uncache {

/// Collects the names nearest to one that was not found.
class Suggestions {
public:
  explicit Suggestions(std::string_view wanted);

  void consider(std::string_view name);
  /// Takes in what another, for the same name, has collected.
  void merge(const Suggestions& other);

  /// "; did you mean A, B or C?", or nothing if no name was near.
  [[nodiscard]] std::string hint() const;

private:
  std::string wanted_;
  std::vector<std::pair<std::size_t, std::string>> nearest_;
};

} // namespace uncache
