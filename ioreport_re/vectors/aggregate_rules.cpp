// The inputs on which Apple's walks and registry queries go wrong, or have no typed counterpart.

#include "ioreport_re/core/legend.h"
#include "ioreport_re/vectors/rule_families.h"

#include <array>

namespace ioreport::vectors {
namespace {

bool uses_c_conventions(const Call& call) {
  const Json& answers = call["callback"];
  const auto is_plain = [](const Json& answer) { return answer == 0 || answer == skip_answer; };
  const bool names_nothing = is_one_of(call, {"SelectChannelsInGroup", "CopyChannelsInGroup"}) && !call.text("group") &&
                             !call.text("subgroup");
  return !std::ranges::all_of(answers, is_plain) || names_nothing || call["source"].contains("$same");
}

bool merges_samples(const Call& call) {
  return call.function() == "MergeChannels" &&
         anywhere(call.inputs(), [](const Json& channel) { return channel.contains(legend_key::elements); });
}

bool any_branch_list(const Call& call, bool (*test)(const Json& branches)) {
  return anywhere(call.inputs(), [&](const Json& aggregate) {
    return test(member(aggregate, aggregate_key::drivers)) || test(member(aggregate, aggregate_key::groups));
  });
}

bool depends_on_sibling_branches(const Call& call) {
  const bool merges_results =
      holds(call["callback"], skip_answer) ||
      is_one_of(call, {"SelectChannelsInGroup", "CreateSamplesDelta", "CreateSamplesProcessed", "UpdateSamples",
                       "UpdateSamplesRaw", "IterateNewSamples", "IterateSamplesRaw"});
  return merges_results && any_branch_list(call, [](const Json& branches) { return branches.size() > 1; });
}

/// Whether `newer` has an array or a branch that `older` lacks, even one without channels.
bool lacks_a_container(const Json& older, const Json& newer) {
  bool lacks = false;
  for_each_branch(newer, [&](const Json& branch, const Json::json_pointer& path) {
    lacks |= !older.contains(path) ||
             (branch.contains(legend_key::channels) && !older.contains(path / legend_key::channels));
  });
  return lacks;
}

bool has_empty_branches(const Call& call) {
  if (call.function() == "CreateSamplesDelta" && lacks_a_container(call["older"], call["newer"]))
    return true;
  return any_branch_list(call, [](const Json& branches) { return branches.is_object() && branches.empty(); });
}

bool has_subgroup_without_group(const Call& call) {
  return anywhere(call.env(), [](const Json& entry) {
    return entry.contains(legend_key::subgroup) && !entry.contains(legend_key::group);
  });
}

bool hides_a_failure(const Call& call) {
  const Json& registry = member(call.env(), "registry");
  const auto is_anonymous = [](const Json& service) {
    return member(service, "name").is_null() || member(service, "id").is_null();
  };
  return member(call.env(), "iterator_valid_for") == 0 ||
         (is_one_of(call, {"CopyChannelsForDriver", "CopyChannelsForDrivers"}) &&
          std::ranges::any_of(registry, is_anonymous));
}

bool filters_what_it_then_drops(const Call& call) {
  const Json mark = integer_json(no_value);
  const auto lacks_a_value = [&](const Json& fields) { return fields.is_array() && holds(fields, mark); };
  return call.function() == "CopyFilteredChannels" &&
         (call.env().contains("iterator_valid_for") || anywhere(call.env(), lacks_a_value));
}

} // namespace

std::span<const SkipRule> aggregate_rules() {
  static constexpr auto rules = std::to_array<SkipRule>({
      {"c-conventions", "a callback's stop and error codes, two NULL names, merging an object into itself",
       uses_c_conventions},
      {"merged-samples", "our aggregates hold channels, and a sample is one flat buffer", merges_samples},
      {"sibling-branches", "Apple keeps only the last branch's result", depends_on_sibling_branches},
      {"empty-branch", "Apple fails on an empty dictionary of branches, or one that only a delta's newer side has",
       has_empty_branches},
      {"subgroup-without-group", "Apple drops the rest of a legend at such an entry", has_subgroup_without_group},
      {"hidden-failure", "Apple reports no channels where it could not read the registry", hides_a_failure},
      {"filter-then-drop", "Apple shows the filter channels of a legend or a search that then fails",
       filters_what_it_then_drops},
  });
  return rules;
}

} // namespace ioreport::vectors
