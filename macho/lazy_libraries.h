#pragma once

#include "macho/image.h"

#include <string_view>
#include <vector>

namespace uncache::macho {

/// A library that dyld loads at the first use of one of its symbols, from OS 27 on. It has no library ordinal.
struct LazyLibrary {
  std::string_view path;
  std::vector<std::string_view> symbols{};
};

/// From LC_LAZY_LOAD_DYLIB_INFO.
[[nodiscard]] std::vector<LazyLibrary> lazy_libraries(const Image& image);

} // namespace uncache::macho
