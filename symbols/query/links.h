#pragma once

#include "macho/image.h"
#include "symbols/query/scope.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Who depends on what.
namespace uncache::symbols {

struct Link {
  std::string_view image; ///< at the other end
  /// `regular`, `weak`, `reexport`, `upward` or `lazy`; or `indirect`, through a library that re-exports the symbols.
  std::string_view kind;
  std::size_t symbols = 0; ///< how many are imported over it
};

/// In the order of the load commands, with the lazy ones last.
[[nodiscard]] std::vector<Link> dependencies_of(const macho::Image& image);

/// The images of `scope` that link to the library with that install name, or import a symbol that it defines.
[[nodiscard]] std::vector<Link> dependents_of(Scope& scope, std::string_view library);

struct Importer {
  std::string_view image;
  std::string_view symbol;
  std::optional<std::string_view> library; ///< the dependency that it is bound through
};

/// `name` is spelled in any way that find_symbols takes. Nothing need define it.
[[nodiscard]] std::vector<Importer> importers_of(Scope& scope, std::string_view name);

} // namespace uncache::symbols
