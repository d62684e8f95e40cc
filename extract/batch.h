#pragma once

#include "dsc/cache.h"

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace uncache::extract {

struct Outcome {
  std::size_t image = 0; ///< an index into the cache's entries
  std::string error{};   ///< why it, or a link to it, was not written
  std::string losses{};
};

struct Batch {
  std::span<const std::size_t> images;
  std::filesystem::path folder;
  bool link_aliases = false;
  /// Told the number of images that are finished, from one thread at a time.
  std::function<void(std::size_t)> progress{};
};

/// Extracts on all cores, and goes on past an image that fails. The outcomes are in the order of `batch.images`.
[[nodiscard]] std::vector<Outcome> extract_all(const dsc::Cache& cache, const Batch& batch);

} // namespace uncache::extract
