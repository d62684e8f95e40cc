#pragma once

#include "dsc/cache.h"
#include "macho/image.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// What differs between two versions. An address that merely moved is no difference.
namespace uncache::symbols {

struct Difference {
  enum class Change : std::uint8_t { added, removed, changed };

  Change change = Change::changed;
  std::string_view kind; ///< that of a Fact, or `image`
  std::string name{};    ///< empty for an image
  std::string old_detail{};
  std::string new_detail{};
};

[[nodiscard]] std::string_view to_string(Difference::Change change);

/// By kind, then by name. If one is null, the only difference is that the image was added or removed.
[[nodiscard]] std::vector<Difference> compare_images(const macho::Image* old_image, const macho::Image* new_image);

using DifferenceVisitor = std::function<void(std::string_view image, const std::vector<Difference>&)>;

/// Calls `take` for each image, one at a time: those of the new cache in its order, then the removed ones.
/// Returns the faults of the images that could not be compared.
std::vector<std::string> compare_caches(const dsc::Cache& old_cache, const dsc::Cache& new_cache,
                                        const DifferenceVisitor& take);

/// For one image, named in any way that image_named takes in either cache.
void compare_named_image(const dsc::Cache& old_cache, const dsc::Cache& new_cache, std::string_view name,
                         const DifferenceVisitor& take);

} // namespace uncache::symbols
