#pragma once

#include "dsc/cache.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// From what a user types to indexes into Cache::entries.
namespace uncache::dsc {

/// An install name, an alias, or a short form such as `libIOReport` or `Foo.framework`.
/// Throws with the candidates if it is ambiguous, and with the nearest names if it is unknown.
[[nodiscard]] std::size_t image_named(const Cache& cache, std::string_view name);

/// "; did you mean ...?" for a name that fits no image, or nothing.
[[nodiscard]] std::string nearest_images(const Cache& cache, std::string_view name);

[[nodiscard]] bool is_glob(std::string_view text);

/// A glob is matched against the install name and against its last component; other text may stand anywhere in the
/// install name. Case is ignored.
[[nodiscard]] std::vector<std::size_t> images_matching(const Cache& cache, const std::string& pattern);

/// `images`, then all that they need, directly or not, that the cache has.
[[nodiscard]] std::vector<std::size_t> with_dependencies(const Cache& cache, std::vector<std::size_t> images);

} // namespace uncache::dsc
