#pragma once

#include "macho/pointer.h"
#include "support/byte_view.h"
#include "support/lazy.h"

#include <array>
#include <optional>
#include <vector>

namespace uncache::dsc {

/// Says which words of one mapping are pointers, in any of the versions 1 to 5.
class SlideInfo {
public:
  /// `contents` are the mapping's bytes, and `address` is where they start.
  SlideInfo(ByteView info, ByteView contents, Address address, unsigned pointer_size);

  /// Appends the pointers stored in `range`, in address order.
  void collect(Range range, std::vector<macho::Fixup>& out) const;
  [[nodiscard]] std::optional<macho::Pointer> pointer_at(Address slot) const;

private:
  static constexpr std::uint32_t largest_page = 0x4000;
  using PageSlots = std::array<std::uint64_t, largest_page / 4 / 64>; ///< a bit for each 4 bytes

  void mark_chain(std::uint64_t start, std::uint64_t page_start, PageSlots& slots, unsigned& links_left) const;
  /// `marks` has a bit for each 4 bytes from `start` on.
  void collect_marked(std::uint64_t start, std::uint64_t marks, std::vector<macho::Fixup>& out) const;
  [[nodiscard]] PageSlots walk_page(std::uint64_t page) const;
  /// Several images share a page, so its chains are walked once and remembered.
  [[nodiscard]] const PageSlots& slots_of(std::uint64_t page) const {
    return slots_[page].get([&] { return walk_page(page); });
  }

  std::uint32_t version_;
  ByteView contents_;
  Address address_;
  macho::PointerEncoding encoding_;
  std::uint32_t page_size_ = 0x1000;
  ByteView starts_;
  ByteView extras_; ///< version 1: the bitmaps
  std::vector<Lazy<PageSlots>> slots_;
};

} // namespace uncache::dsc
