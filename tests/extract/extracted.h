#pragma once

#include "extract/extractor.h"
#include "macho/file.h"
#include "symbols/resolver.h"

#include <string>

namespace uncache::test {

/// An image extracted in memory, and read back as a file that has no cache behind it.
struct Extracted {
  Extracted(const dsc::Cache& cache, std::string_view path)
      : bytes(extract(cache, path, losses)), file({std::as_bytes(std::span(bytes)), "extracted"}, std::string(path)),
        image(file.image()), resolver(image) {}

  std::string losses;
  std::string bytes;
  macho::File file;
  const macho::Image& image;
  symbols::Resolver resolver;

  [[nodiscard]] std::uint32_t word(Address address) const { return file.read<std::uint32_t>(address, "code"); }
  /// What the adrp at `high` and the instruction at `low` make together.
  [[nodiscard]] Address formed(Address high, Address low) const {
    return arm64::adrp_page(word(high), high) + arm64::page_offset(word(low));
  }

private:
  static std::string extract(const dsc::Cache& cache, std::string_view path, std::string& losses) {
    extract::Extractor extractor(cache);
    const extract::ExtractedImage image = extractor.extract(cache.index_of(path).value());
    losses = image.losses;
    return std::string(ByteView(image.segments, "").text()) + std::string(ByteView(image.linkedit.bytes(), "").text());
  }
};

} // namespace uncache::test
