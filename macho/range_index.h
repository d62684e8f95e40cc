#pragma once

#include "macho/format.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

namespace uncache::macho {

/// Things with disjoint `range`s, found by address. A coarse table leaves few to search among, mostly one.
template <typename T>
class RangeIndex {
public:
  RangeIndex() = default;
  explicit RangeIndex(std::vector<T> items) : items_(std::move(items)) {
    if (items_.empty())
      return;
    std::ranges::sort(items_, {}, [](const T& item) { return item.range.start; });
    lowest_ = items_.front().range.start;
    const std::uint64_t extent = items_.back().range.start - lowest_;
    shift_ = static_cast<unsigned>(std::bit_width(extent / (512 + (2 * items_.size()))));
    buckets_.resize((extent >> shift_) + 1);
    for (std::size_t bucket = 0, item = 0; bucket < buckets_.size(); ++bucket) {
      const std::size_t first = item;
      while (item + 1 < items_.size() && (items_[item + 1].range.start - lowest_) >> shift_ == bucket)
        ++item;
      buckets_[bucket] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(item - first + 1)};
    }
  }

  /// In address order.
  [[nodiscard]] std::span<const T> all() const { return items_; }
  [[nodiscard]] bool empty() const { return items_.empty(); }

  /// Null if no range holds `address`.
  [[nodiscard]] const T* find(Address address) const {
    if (buckets_.empty())
      return nullptr;
    const Bucket bucket = buckets_[std::min<std::uint64_t>((address - lowest_) >> shift_, buckets_.size() - 1)];
    const T* candidate = &items_[bucket.first];
    for (std::size_t count = bucket.count; count > 1; count -= count / 2) // free of branches that mispredict
      candidate += candidate[count / 2].range.start <= address ? count / 2 : 0;
    return candidate->range.contains(address) ? candidate : nullptr;
  }

private:
  /// The items that start in one stretch of addresses, after the one that may reach into it.
  struct Bucket {
    std::uint32_t first, count;
  };

  std::vector<T> items_;
  std::vector<Bucket> buckets_;
  Address lowest_ = 0;
  unsigned shift_ = 0;
};

} // namespace uncache::macho
