#pragma once

#include "macho/image.h"
#include "support/lazy.h"
#include "symbols/arm64.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

namespace uncache::symbols {

/// Where an image's functions and its data in code are.
class CodeMap {
public:
  explicit CodeMap(const macho::Image& image) : image_(&image), data_(image.data_in_code()) {}

  [[nodiscard]] const macho::Image& image() const { return *image_; }
  [[nodiscard]] const std::vector<Address>& function_starts() const {
    return starts_.get([&] { return image_->function_starts(); });
  }
  [[nodiscard]] bool is_function_start(Address address) const {
    return std::ranges::binary_search(function_starts(), address);
  }
  /// From the function start at or before `address` to the next one, within one section.
  [[nodiscard]] std::optional<Range> function_at(Address address) const;

  [[nodiscard]] const std::vector<Range>& data_in_code() const { return data_; }
  [[nodiscard]] bool is_data(Address address) const;

  /// Calls `visit(address, word)` for each b, bl and adrp of an ARM section, in order, except in data in code.
  void scan(const macho::Section& section, auto&& visit) const {
    const ByteView bytes = image_->contents(section);
    for (std::uint64_t block = 0; block < bytes.size(); block += block_size)
      for (std::uint64_t found = branches_and_pages(bytes.from(block)); found != 0; found &= found - 1) {
        const std::uint64_t offset = block + (4 * static_cast<std::uint64_t>(std::countr_zero(found)));
        if (data_.empty() || !is_data(section.range.start + offset))
          visit(section.range.start + offset, bytes.read<arm64::Word>(offset));
      }
  }

private:
  static constexpr std::uint64_t block_size = 64 * sizeof(arm64::Word);
  /// A bit for each of the first 64 words. Testing a block at a time keeps the hot loop free of branches.
  static std::uint64_t branches_and_pages(ByteView bytes);

  const macho::Image* image_;
  std::vector<Range> data_;
  Lazy<std::vector<Address>> starts_;
};

} // namespace uncache::symbols
