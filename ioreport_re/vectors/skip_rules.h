#pragma once

#include <span>
#include <string_view>

namespace ioreport::vectors {

class Call;

/// A kind of input on which we do not follow Apple's library. A rule sees a call's function, inputs, environment and
/// tags: never its ID or its output.
struct SkipRule {
  std::string_view name;
  std::string_view reason;
  bool (*applies)(const Call&);
};

[[nodiscard]] std::span<const SkipRule> skip_rules();

/// The first that applies, or null.
[[nodiscard]] const SkipRule* find_skip_rule(const Call& call);

} // namespace ioreport::vectors
