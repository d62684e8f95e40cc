#pragma once

#include "macho/image.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace uncache::symbols {

struct Definition {
  const macho::Image* image = nullptr;
  Address address = 0;
};

/// Looks a name up as dyld does: in the library's trie, through that trie's re-exports, which may rename, and then in
/// the libraries that it re-exports whole.
[[nodiscard]] std::optional<Definition> find_export(const macho::Image& library, std::string_view name);

/// Remembers answers of find_export, for threads that resolve the imports of many images of one cache.
/// A cache's string pool has each name once, so its address identifies it. The size is fixed, and early names stay.
class ExportMemo {
public:
  [[nodiscard]] std::optional<Definition> find(const macho::Image& library, std::string_view pooled_name);
  /// Starts fetching what `find` will need for that name.
  void prefetch(std::string_view pooled_name) const { __builtin_prefetch(&buckets_[index_of(pooled_name)]); }

private:
  /// Written once: a thread claims it by setting `name`, and publishes it by setting `library`.
  struct Entry {
    std::atomic<const char*> name = nullptr;
    std::atomic<const macho::Image*> library = nullptr;
    Definition definition;
  };
  struct alignas(64) Bucket {
    std::array<Entry, 2> entries;
  };
  static constexpr unsigned index_bits = 16;
  static std::size_t index_of(std::string_view pooled_name) {
    return (reinterpret_cast<std::uintptr_t>(pooled_name.data()) * 0x9E3779B97F4A7C15) >> (64 - index_bits);
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(std::size_t{1} << index_bits);
};

} // namespace uncache::symbols
