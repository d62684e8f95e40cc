#pragma once

#include "macho/image.h"
#include "symbols/query/pattern.h"

#include <cstdint>
#include <functional>
#include <string_view>

namespace uncache::symbols {

struct StringLiteral {
  enum class Kind : std::uint8_t { cstring, cfstring, selector };

  Kind kind = Kind::cstring;
  Address address = 0; ///< what code refers to: for a CFString the object, and not its characters
  std::string_view text;
};

[[nodiscard]] std::string_view to_string(StringLiteral::Kind kind);

/// Calls `visit` with each of the image's strings of that kind that `pattern` matches, in address order. The text is
/// valid during the call only. C strings leave out empty ones and Objective-C's names and types, which some caches
/// take out of their images. Selectors are those that the image sends or implements, wherever they are stored.
void for_each_string(const macho::Image& image, StringLiteral::Kind kind, const Pattern& pattern,
                     const std::function<void(const StringLiteral&)>& visit);

} // namespace uncache::symbols
