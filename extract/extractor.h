#pragma once

#include "dsc/cache.h"
#include "support/byte_writer.h"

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
  [[nodiscard]] ExtractedImage extract(const dsc::Cache& cache, const macho::Image& image);

private:
  std::unique_ptr<std::byte[]> buffer_; // NOLINT(modernize-avoid-c-arrays): a vector would zero it first
  std::size_t capacity_ = 0;
};

} // namespace uncache::extract
