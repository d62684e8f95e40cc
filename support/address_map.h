#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace uncache {

/// A flat hash map from addresses, for loops that run once per instruction or pointer of a cache.
/// There, std::unordered_map's node per entry costs more than the work itself. UINT64_MAX is not a key.
template <typename Value>
class AddressMap {
public:
  explicit AddressMap(std::size_t expected = 0) { start_with(std::bit_ceil((expected * 2) + least_entries)); }

  [[nodiscard]] bool empty() const { return size_ == 0; }

  [[nodiscard]] const Value* find(std::uint64_t key) const {
    const Entry& entry = entries_[position(key)];
    return entry.key == unused ? nullptr : &entry.value;
  }

  /// The value for `key`, which `make` supplies if there is none. `make` may use the map.
  const Value& get(std::uint64_t key, auto&& make) {
    if (const Value* known = find(key)) [[likely]]
      return *known;
    return insert(key, make());
  }

  /// Keeps the first value given for a key, and returns the one kept. It is valid until the next insertion.
  Value& insert(std::uint64_t key, Value value) {
    if (2 * size_ > mask_) [[unlikely]]
      grow();
    Entry& entry = entries_[position(key)];
    if (entry.key == unused) {
      entry = {key, std::move(value)};
      ++size_;
    }
    return entry.value;
  }

  /// It shrinks to its smallest, so that one large use does not slow each later one.
  void clear() {
    if (std::exchange(size_, 0) != 0)
      start_with(least_entries);
  }

private:
  static constexpr std::size_t least_entries = 16;
  static constexpr std::uint64_t unused = UINT64_MAX;
  struct Entry {
    std::uint64_t key = unused;
    Value value{};
  };

  void start_with(std::size_t count) {
    entries_.clear();
    entries_.resize(count);
    mask_ = count - 1;
    shift_ = std::countl_zero(mask_);
  }

  void grow() {
    std::vector<Entry> before = std::exchange(entries_, {});
    start_with(4 * before.size());
    for (Entry& old : before)
      if (old.key != unused)
        entries_[position(old.key)] = std::move(old);
  }

  [[nodiscard]] std::size_t position(std::uint64_t key) const {
    // Fibonacci hashing spreads a run of evenly spaced addresses, such as a table of stubs, with almost no collision.
    std::size_t at = (key * 0x9E3779B97F4A7C15) >> shift_;
    while (entries_[at].key != key && entries_[at].key != unused)
      at = (at + 1) & mask_;
    return at;
  }

  std::vector<Entry> entries_;
  std::size_t size_ = 0;
  std::size_t mask_ = 0;
  int shift_ = 0;
};

} // namespace uncache
