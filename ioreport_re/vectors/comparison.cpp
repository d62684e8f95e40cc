#include "ioreport_re/vectors/comparison.h"

#include "ioreport_re/core/legend.h"
#include "ioreport_re/vectors/counterparts.h"
#include "support/error.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ioreport::vectors {
namespace {

const Counterparts& counterparts() {
  static const Counterparts all = [] {
    Counterparts merged = reading_counterparts();
    merged.merge(aggregate_counterparts());
    merged.merge(sample_counterparts());
    return merged;
  }();
  return all;
}

void erase_if_empty(Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys)
    if (member(object, key).empty())
      object.erase(key);
}

void simplify_channel(Json& channel) {
  for (const char* cache : {"ChannelName", "UnitLabel", "StateNames", "ProcessedChannelConfig"})
    channel.erase(cache);
  if (Json& info = channel[legend_key::info]; info.is_object()) {
    info.erase("IOReportChannelStateNames"); // neither library reads it
    if (member(info, legend_key::config) == data_json({}))
      info.erase(legend_key::config);
    if (member(info, legend_key::unit) == integer_json(no_value))
      info.erase(legend_key::unit);
  }
  erase_if_empty(channel, {legend_key::info});
}

/// Drops empty containers, and the option bits that do not affect filing.
void simplify_aggregate(Json& aggregate) {
  for (const char* key : {aggregate_key::drivers, aggregate_key::groups})
    if (const auto branches = aggregate.find(key); branches != aggregate.end() && branches->is_object())
      std::erase_if(branches->get_ref<Json::object_t&>(), [](const auto& branch) { return branch.second.empty(); });
  if (const Json& options = member(member(aggregate, aggregate_key::options), "$i"); options.is_string()) {
    const std::uint64_t filing = to_word(options) & 3;
    aggregate[aggregate_key::options] = filing == 0 ? Json() : integer_json(filing);
  }
  erase_if_empty(aggregate,
                 {legend_key::channels, aggregate_key::drivers, aggregate_key::groups, aggregate_key::options});
}

void simplify(Json& value) {
  if (!value.is_structured())
    return;
  std::ranges::for_each(value, simplify);
  if (value.contains("$f") && std::isnan(std::bit_cast<double>(to_word(value["$f"]))))
    value = "NaN"; // its sign depends on the processor
  else if (value.contains(legend_key::channel))
    simplify_channel(value);
  else if (value.is_object())
    simplify_aggregate(value);
}

/// The calls that reach the kernel, with the arguments that it sees.
Json kernel_calls(const Json& log) {
  Json calls;
  for (Json entry : log) {
    if (entry.at("call") == "IOServiceMatching" || member(entry, "mapped") == false)
      continue;
    if (entry["call"] == "IOConnectCallScalarMethod")
      entry.update({{"call", "IOConnectCallMethod"}, {"struct_in", ""}});
    for (const char* key : {"connected", "mapped", "options"})
      entry.erase(key);
    calls.push_back(std::move(entry));
  }
  return calls;
}

/// The argument that the function exists to change, if the call did its job.
const char* changed_argument(const Call& call, const Json& output) {
  if (call.function().starts_with("UpdateSamples"))
    return member(output, "return") == true ? "samples" : nullptr;
  if (call.function() == "MergeChannels")
    return "target";
  const bool only_reads = call.function() == "Iterate" || call.function() == "GetChannelCount";
  return !only_reads && !call["aggregate"].is_null() ? "aggregate" : nullptr;
}

Json comparable(const Call& call, const Json& output) {
  Json result = output;
  for (const char* key : {"error", "shown", "after"})
    result.erase(key);
  if (const char* argument = changed_argument(call, output))
    result["after"] = member(output, "after").contains(argument) ? output["after"][argument] : call[argument];
  for (const char* key : {"iokit", "iokit_on_release"})
    result[key] = kernel_calls(member(output, key));
  erase_if_empty(result, {"iokit", "iokit_on_release", "visited"});
  simplify(result);
  return result;
}

std::string excerpt(const Json& value, std::size_t from) {
  constexpr std::size_t longest = 100;
  const std::string text = to_text(value);
  return (from == 0 ? "" : "...") + text.substr(from, longest) + (text.size() > from + longest ? "..." : "");
}

std::string describe_difference(const Json& theirs, const Json& ours, const std::string& path) {
  if (theirs.is_object() && ours.is_object())
    for (const Json* side : {&theirs, &ours})
      for (const auto& [key, value] : side->items())
        if (member(theirs, key.c_str()) != member(ours, key.c_str()))
          return describe_difference(member(theirs, key.c_str()), member(ours, key.c_str()),
                                     path.empty() ? key : std::format("{}.{}", path, key));
  if (theirs.is_array() && ours.is_array() && theirs.size() == ours.size())
    for (std::size_t index = 0; index < ours.size(); ++index)
      if (theirs[index] != ours[index])
        return describe_difference(theirs[index], ours[index], std::format("{}[{}]", path, index));
  const std::string their_text = to_text(theirs);
  const std::size_t common = std::ranges::mismatch(their_text, to_text(ours)).in1 - their_text.begin();
  const std::size_t from = common > 60 ? common - 30 : 0;
  return std::format("{}: theirs is {}, ours is {}", path, excerpt(theirs, from), excerpt(ours, from));
}

} // namespace

std::optional<std::string> find_difference(const Call& call, const Json& output) {
  if (!counterparts().contains(call.function()))
    throw uncache::Error("{}{} is not a function that we know", function_prefix, call.function());
  const Json ours = comparable(call, counterparts().at(call.function())(call));
  const Json theirs = comparable(call, output);
  return theirs == ours ? std::nullopt : std::optional(describe_difference(theirs, ours, ""));
}

} // namespace ioreport::vectors
