#pragma once

#include "macho/image.h"

#include <optional>
#include <string_view>

namespace uncache::symbols {

struct Definition {
  const macho::Image* image = nullptr;
  Address address = 0;
};

/// Looks a name up as dyld does: in the library's trie, through that trie's re-exports, which may rename, and then in
/// the libraries that it re-exports whole.
[[nodiscard]] std::optional<Definition> find_export(const macho::Image& library, std::string_view name);

} // namespace uncache::symbols
