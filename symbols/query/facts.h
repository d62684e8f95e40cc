#pragma once

#include "macho/image.h"

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::symbols {

/// Something about an image that does not depend on where a cache's builder put it.
struct Fact {
  /// `dependency`, `export`, `import`, `local`, `class`, `category`, `protocol`, `method`, `property`, `ivar`,
  /// `cstring` or `cfstring`.
  std::string_view kind;
  std::string name;
  std::string detail{}; ///< what may change while the name stays

  friend auto operator<=>(const Fact&, const Fact&) = default;
};

/// What two versions of an image both allow to be compared.
struct FactOptions {
  bool locals = true;
  bool function_sizes = true;
  bool function_contents = true; ///< ARM only
};

[[nodiscard]] FactOptions comparable_facts(const macho::Image& first, const macho::Image& second);

/// In no order, and some more than once.
[[nodiscard]] std::vector<Fact> facts_of(const macho::Image& image, FactOptions options);

} // namespace uncache::symbols
