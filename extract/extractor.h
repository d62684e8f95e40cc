#pragma once

#include "dsc/cache.h"
#include "support/byte_writer.h"
#include "symbols/exports.h"

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace uncache::extract {

/// A standalone Mach-O file: `segments`, then `linkedit`.
struct ExtractedImage {
  std::span<const std::byte> segments; ///< valid until the extractor's next image
  ByteWriter linkedit;
  std::string losses; ///< what could not be recovered and where, or empty
};

/// Rebuilds images one after another in the same memory. Each thread needs one of its own.
class Extractor {
public:
  /// A `memo`, which threads may share, saves time when there are many images.
  explicit Extractor(const dsc::Cache& cache, symbols::ExportMemo* memo = nullptr) : cache_(&cache), memo_(memo) {}

  /// `index` is into the cache's entries.
  [[nodiscard]] ExtractedImage extract(std::size_t index);

private:
  const dsc::Cache* cache_;
  symbols::ExportMemo* memo_;
  std::unique_ptr<std::byte[]> buffer_; // NOLINT(modernize-avoid-c-arrays): a vector would zero it first
  std::size_t capacity_ = 0;
};

} // namespace uncache::extract
