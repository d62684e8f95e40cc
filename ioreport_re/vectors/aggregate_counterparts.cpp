// The functions that gather, walk and select channels, and find them in the registry.

#include "ioreport_re/core/legend.h"
#include "ioreport_re/core/registry.h"
#include "ioreport_re/core/selection.h"
#include "ioreport_re/vectors/counterparts.h"
#include "ioreport_re/vectors/scripted_iokit.h"
#include "support/error.h"

namespace ioreport::vectors {
namespace {

Aggregate empty_aggregate(const Call& call) {
  return {.filing = to_filing(call["options"].is_null() ? 0 : call["options"].get<std::uint64_t>())};
}

Json changes(Json result, const char* argument, const Aggregate& aggregate) {
  return {{"return", std::move(result)}, {"after", {{argument, aggregate_json(aggregate)}}}};
}

Json add_channel(const Call& call) {
  Json description = channel_json({.key = {call.word("driver_id"), call.word("channel_id")},
                                   .type = ChannelType::from_word(call.word("channel_type")),
                                   .driver_name = call["driver_name"].get<std::string>(),
                                   .legend_name = call.text("name"),
                                   .group = call.text("group"),
                                   .subgroup = call.text("subgroup")});
  description[legend_key::info] = call["info"];
  Aggregate aggregate = to_aggregate(call["aggregate"]);
  try {
    aggregate.add(to_channel(description).channel);
  } catch (const uncache::Error&) {
    return changes(io_failure, "aggregate", aggregate);
  }
  return changes(io_success, "aggregate", aggregate);
}

Json merge_channels(const Call& call) {
  Aggregate target = to_aggregate(call["target"]);
  target.merge(to_aggregate(call["source"]));
  return changes(0, "target", target);
}

Json iterate(const Call& call) {
  Callback callback(call);
  for (const Channel& channel : to_aggregate(call["aggregate"]).flatten())
    callback.skips(channel);
  return {{"return", callback.answers()}, {"visited", callback.visited()}};
}

Json prune(const Call& call) {
  Callback callback(call);
  Aggregate aggregate = to_aggregate(call["aggregate"]);
  const std::size_t removed = aggregate.remove_if([&](const Channel& channel) { return callback.skips(channel); });
  Json output = changes(removed != 0 ? skip_answer : 0, "aggregate", aggregate);
  output["visited"] = callback.visited();
  return output;
}

Selection selection_of(const Call& call) {
  Selection selection{.group = call.text("group"), .subgroup = call.text("subgroup")};
  if (!call["categories"].is_null())
    selection.categories = call["categories"].get<std::uint16_t>();
  if (!call["format"].is_null())
    selection.format = call["format"].get<Format>();
  if (!call["unit"].is_null())
    selection.unit = Unit{call.word("unit")};
  return selection;
}

Json select_in_group(const Call& call) {
  const Selection selection = selection_of(call);
  Aggregate aggregate = to_aggregate(call["aggregate"]);
  const std::size_t removed = aggregate.remove_if([&](const Channel& channel) { return !selection.matches(channel); });
  return changes(removed != 0 ? skip_answer : 0, "aggregate", aggregate);
}

/// Files the channels that `find` gets from the scripted registry.
Json query(const Call& call, const std::function<std::vector<Channel>(IoKit&)>& find) {
  ScriptedIoKit iokit(call.env());
  Json output = returns(nullptr);
  try {
    Aggregate aggregate = empty_aggregate(call);
    aggregate.merge({.channels = find(iokit)});
    output = returns(aggregate_json(aggregate));
  } catch (const uncache::Error& error) {
    output["error"] = error.what();
  }
  output["iokit"] = iokit.take_log();
  return output;
}

Json copy_selected(const Call& call) {
  return query(call, [&](IoKit& iokit) { return select(all_channels(iokit).channels, selection_of(call)); });
}

Json copy_filtered(const Call& call) {
  Callback callback(call);
  Json output = query(call, [&](IoKit& iokit) {
    std::vector<Channel> channels = all_channels(iokit).channels;
    std::erase_if(channels, [&](const Channel& channel) { return callback.skips(channel); });
    return channels;
  });
  if (!call["callback"].is_null())
    output["visited"] = callback.visited();
  return output;
}

Service service_of(const Call& call, IoKit& iokit) { return {iokit, ScriptedIoKit::service_port(call["service"])}; }

Json copy_for_driver(const Call& call) {
  return query(call, [&](IoKit& iokit) { return driver_channels(service_of(call, iokit)); });
}

Json copy_for_matching(const Call& call) {
  const Property matching = to_property(call["matching"]);
  if (matching.as<Property::Dictionary>() == nullptr)
    throw uncache::Error("`matching` is not a dictionary");
  return query(call, [&](IoKit& iokit) {
    std::vector<Channel> channels;
    for (const Service& driver : find_services(iokit, *matching.as<Property::Dictionary>())) {
      if (call["channel_id"].is_null())
        channels.append_range(driver_channels(driver));
      else
        channels.push_back(unlisted_channel(driver, call.word("channel_id")));
    }
    return channels;
  });
}

Json copy_driver_name(const Call& call) {
  ScriptedIoKit iokit(call.env());
  try {
    return returns(driver_name(service_of(call, iokit)));
  } catch (const uncache::Error&) {
    return returns(nullptr);
  }
}

} // namespace

Counterparts aggregate_counterparts() {
  return {
      {"CreateAggregate", [](const Call& call) { return returns(aggregate_json(empty_aggregate(call))); }},
      {"GetChannelCount", [](const Call& call) { return returns(to_aggregate(call["aggregate"]).size()); }},
      {"AddChannelDescription", add_channel},
      {"MergeChannels", merge_channels},
      {"Iterate", iterate},
      {"Prune", prune},
      {"SelectChannelsInGroup", select_in_group},

      {"CopyAllChannels", copy_selected},
      {"CopyChannelsInGroup", copy_selected},
      {"CopyChannelsInCategories", copy_selected},
      {"CopyChannelsOfFormat", copy_selected},
      {"CopyChannelsWithUnit", copy_selected},
      {"CopyFilteredChannels", copy_filtered},
      {"CopyChannelsForDriver", copy_for_driver},
      {"CopyChannelsForDrivers", copy_for_matching},
      {"CopyChannelsWithID", copy_for_matching},
      {"CopyDriverName", copy_driver_name},
  };
}

} // namespace ioreport::vectors
