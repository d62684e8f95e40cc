#pragma once

#include "macho/image.h"
#include "support/lazy.h"
#include "symbols/arm64.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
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

  /// Calls `on_branch(address, word)` for each b and bl of an ARM section, and `on_page` for each adrp; each in order.
  /// It leaves out data in code, and what leads wholly into `ignored`.
  void scan(const macho::Section& section, Range ignored, auto&& on_branch, auto&& on_page) const {
    const ByteView bytes = image_->contents(section);
    Batch branches, pages;
    for (std::uint64_t offset = 0; offset < bytes.size(); offset += batch_size) {
      sort_out(bytes.from(offset), section.range.start + offset, ignored, branches, pages);
      for (const auto [site, word] : branches.all())
        on_branch(site, word);
      for (const auto [site, word] : pages.all())
        on_page(site, word);
    }
  }

private:
  static constexpr std::uint64_t batch_size = 4096;
  struct Batch {
    struct Found {
      Address site;
      arm64::Word word;
    };
    std::array<Found, batch_size / sizeof(arm64::Word)> found;
    std::size_t count = 0;

    [[nodiscard]] std::span<const Found> all() const { return std::span(found).first(count); }
  };
  /// Reads up to `batch_size` bytes. Which kind of instruction comes next cannot be predicted, so it does not branch on
  /// that.
  void sort_out(ByteView bytes, Address start, Range ignored, Batch& branches, Batch& pages) const;

  const macho::Image* image_;
  std::vector<Range> data_;
  Lazy<std::vector<Address>> starts_;
};

} // namespace uncache::symbols
