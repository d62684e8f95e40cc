#pragma once

#include "macho/image.h"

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

/// Remembers recent answers of find_export, for one thread that resolves the imports of many images of one cache.
/// A cache's string pool has each name once, so its address identifies it. The size is fixed.
class ExportMemo {
public:
  [[nodiscard]] std::optional<Definition> find(const macho::Image& library, std::string_view pooled_name);

private:
  struct Entry {
    std::uintptr_t name = 0;
    const macho::Image* library = nullptr;
    Definition definition;
  };
  static constexpr unsigned index_bits = 16;
  std::vector<Entry> entries_;
  std::size_t questions_ = 0;
};

} // namespace uncache::symbols
