#include "ioreport_re/vectors/skip_rules.h"

#include "ioreport_re/vectors/rule_families.h"

#include <vector>

namespace ioreport::vectors {

std::span<const SkipRule> skip_rules() {
  static const std::vector<SkipRule> rules = [] {
    std::vector<SkipRule> all{
        {"undefined", "tagged: Apple's library crashes or reads out of bounds",
         [](const Call& call) { return holds(call.tags(), "undefined"); }},
        {"malformed", "tagged: a typed API cannot be given these inputs",
         [](const Call& call) { return holds(call.tags(), "malformed"); }},
        {"not-about-reports", "writing a string and naming the process are not this library's job",
         [](const Call& call) { return is_one_of(call, {"WriteStringUTF8", "CopyCurrentProcessName"}); }},
    };
    for (const std::span family : {reading_rules(), sample_rules(), aggregate_rules()})
      all.append_range(family);
    return all;
  }();
  return rules;
}

const SkipRule* find_skip_rule(const Call& call) {
  const auto found = std::ranges::find_if(skip_rules(), [&](const SkipRule& rule) { return rule.applies(call); });
  return found == skip_rules().end() ? nullptr : &*found;
}

} // namespace ioreport::vectors
