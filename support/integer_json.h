#pragma once

#include "support/error.h"

#include <string_view>

namespace uncache {

/// Throws Error for a number that is no 64-bit integer, or for more than `levels` of nesting. nlohmann_json would
/// cast such a number to whatever integer is asked for, which may be undefined, and it copies and compares by
/// recursion.
template <typename Json>
void require_integers(const Json& json, int levels) {
  if (json.is_number_float())
    throw Error("{} is not an integer of 64 bits", json.dump());
  if (!json.is_structured())
    return;
  if (levels == 0)
    throw Error("the JSON is nested too deeply");
  for (const Json& item : json)
    require_integers(item, levels - 1);
}

/// For the formats whose numbers are all integers.
template <typename Json>
[[nodiscard]] Json parse_integer_json(std::string_view text, int levels = 8) {
  Json json = Json::parse(text);
  require_integers(json, levels);
  return json;
}

} // namespace uncache
