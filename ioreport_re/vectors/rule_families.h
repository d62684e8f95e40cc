#pragma once

#include "ioreport_re/vectors/call.h"
#include "ioreport_re/vectors/skip_rules.h"

#include <algorithm>
#include <functional>
#include <span>

namespace ioreport::vectors {

[[nodiscard]] std::span<const SkipRule> reading_rules();
[[nodiscard]] std::span<const SkipRule> aggregate_rules();
[[nodiscard]] std::span<const SkipRule> sample_rules();

inline bool is_one_of(const Call& call, std::initializer_list<std::string_view> functions) {
  return std::ranges::contains(functions, call.function());
}

inline bool holds(const Json& list, const Json& item) { return std::ranges::contains(list, item); }

/// Whether `test` is true of a value or of anything inside it.
inline bool anywhere(const Json& json, const std::function<bool(const Json&)>& test) {
  const auto is_inside = [&](const Json& item) { return anywhere(item, test); };
  return test(json) || (json.is_structured() && std::ranges::any_of(json, is_inside));
}

} // namespace ioreport::vectors
