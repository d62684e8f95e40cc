// The functions that subscribe, take samples, subtract them and spell them out.

#include "ioreport_re/core/delta.h"
#include "ioreport_re/core/hub.h"
#include "ioreport_re/core/legend.h"
#include "ioreport_re/vectors/counterparts.h"
#include "ioreport_re/vectors/scripted_iokit.h"
#include "support/error.h"

#include <algorithm>
#include <cmath>

namespace ioreport::vectors {
namespace {

using uncache::Error;

Sample to_sample(const std::vector<ChannelData>& readings) {
  std::vector<Channel> channels;
  std::vector<Element> elements;
  std::vector<Sample::Run> runs;
  for (const ChannelData& data : readings) {
    channels.push_back(data.channel);
    runs.push_back({static_cast<std::uint32_t>(elements.size()), static_cast<std::uint32_t>(data.elements.size())});
    elements.append_range(data.elements);
  }
  return {share(std::move(channels)), std::move(elements), std::move(runs)};
}

Json without_options(Json aggregate) {
  aggregate.erase(aggregate_key::options);
  return aggregate;
}

Json sample_json(const Json& shape, const Sample& sample) {
  return in_shape_of(shape, [&](std::size_t index) {
    const Reading reading = sample[index];
    return reading.elements().empty() ? Json() : channel_json(reading.channel(), reading.elements());
  });
}

bool is_missing(const Reading& reading) { return reading.elements().empty(); }

Json create_subscription(const Call& call) {
  ScriptedIoKit iokit(call.env());
  Json output = returns(nullptr);
  Json subscribed;
  try {
    const Subscription subscription(iokit, to_aggregate(call["desired"]).flatten());
    subscribed = without_options(in_shape_of(
        call["desired"], [&](std::size_t index) { return channel_json(subscription.channels()->channels()[index]); }));
    output = {{"return", true}, {"iokit", iokit.take_log()}};
  } catch (const Error&) {
    output["iokit"] = iokit.take_log();
  }
  output["iokit_on_release"] = iokit.take_log();
  if (call["subscribed"] == true)
    output["subscribed"] = subscribed;
  return output;
}

/// Gives `use` the `raw` argument, or the bytes that a subscription gets from the scripted hub.
Json with_buffer(const Call& call, Json on_failure, const std::function<Json(std::span<const std::byte>)>& use) {
  ScriptedIoKit iokit(call.env());
  std::optional<Subscription> subscription;
  if (call["raw"].is_null())
    subscription.emplace(iokit, std::vector<Channel>(1)); // the scripted hub's answer does not depend on the channels
  std::ignore = iokit.take_log();
  Json output = returns(std::move(on_failure));
  try {
    output = subscription ? use(subscription->update()) : use(to_bytes(call["raw"].at("$d")));
  } catch (const Error& error) {
    output["error"] = error.what();
  }
  output["iokit"] = iokit.take_log();
  return output;
}

Json with_sample(const Call& call, const char* argument, Json on_failure,
                 const std::function<Json(const Sample&)>& use) {
  const SharedChannels channels = share(to_aggregate(call[argument]).flatten());
  return with_buffer(call, std::move(on_failure),
                     [&](std::span<const std::byte> bytes) { return use(parse_sample(channels, bytes)); });
}

Json copy_buffer(const Call& call) {
  return with_buffer(call, nullptr, [](std::span<const std::byte> bytes) { return returns(data_json(bytes)); });
}

Json create_samples(const Call& call) {
  return with_sample(call, "channels", nullptr, [&](const Sample& sample) {
    return returns(without_options(sample_json(call["channels"], sample)));
  });
}

Json iterate_samples(const Call& call) {
  return with_sample(call, "channels", 1, [&](const Sample& sample) -> Json {
    Callback callback(call);
    for (const Reading reading : sample.readings())
      if (!is_missing(reading))
        callback.skips(reading.channel(), reading.elements());
    const bool is_whole = callback.answers() == 0 && std::ranges::none_of(sample.readings(), is_missing);
    return {{"return", is_whole ? 0 : 1}, {"visited", callback.visited()}};
  });
}

Json update_samples(const Call& call) {
  const std::vector<ChannelData> before = nested_channels(call["samples"]);
  return with_sample(call, "samples", false, [&](const Sample& sample) -> Json {
    for (std::size_t index = 0; index < before.size(); ++index)
      if (is_missing(sample[index]) || sample[index].elements().size() != before[index].elements.size())
        return returns(false);
    const auto updated = [&](std::size_t index) {
      return channel_json(before[index].channel, sample[index].elements());
    };
    return {{"return", true}, {"after", {{"samples", in_shape_of(call["samples"], updated)}}}};
  });
}

/// Apple stamps the delta of a simple value with the older header and time.
Element restamped(const Sample& older, const Reading& change) {
  Element element = older.find(change.channel().key)->elements().front();
  element.values[slot::value] = change.elements().front().values[slot::value];
  return element;
}

Json delta_json(const Sample& older, const Reading& change) {
  if (change.format() != Format::simple)
    return channel_json(change.channel(), change.elements());
  Element element = restamped(older, change);
  element.values = {element.values[slot::value], no_value, no_value, no_value};
  return channel_json(change.channel(), {&element, 1});
}

/// Where one pair cannot be subtracted we leave that channel out, and Apple fails the call.
Json samples_delta(const Call& call) {
  const Sample older = to_sample(nested_channels(call["older"]));
  const Sample change = delta(older, to_sample(nested_channels(call["newer"])));
  if (std::ranges::any_of(change.readings(), is_missing))
    return returns(nullptr);
  return returns(
      without_options(in_shape_of(call["newer"], [&](std::size_t index) { return delta_json(older, change[index]); })));
}

Json sample_delta(const Call& call) {
  const Sample older = to_sample({to_channel(call["older"])});
  const Sample change = delta(older, to_sample({to_channel(call["newer"])}));
  if (is_missing(change[0]))
    return returns(nullptr);
  return returns(channel_json(change[0].channel(), std::array{restamped(older, change[0])}));
}

Json optional_integer(std::optional<std::uint64_t> number) { return integer_json(number.value_or(no_value)); }

Json state_report(const Reading& reading) {
  Json report;
  for (std::size_t index = 0; index < reading.state_count(); ++index) {
    const State state = *reading.state(index);
    report.push_back({{"StateID", integer_json(state.id)},
                      {"InTransitions", optional_integer(state.transitions)},
                      {"Residency", optional_integer(state.residency)},
                      {"DutyCycle", real_json(reading.duty_cycle(index).value_or(NAN))}});
    if (const std::optional<std::string> name = state.name())
      report.back()["StateName"] = *name;
  }
  return report;
}

Json histogram_report(const Reading& reading) {
  const std::vector<BucketBounds> bounds = reading.channel().bucket_bounds();
  Json report;
  for (std::size_t index = 0; bounds.size() == reading.bucket_count() && index < bounds.size(); ++index) {
    const Bucket bucket = *reading.bucket(index);
    report.push_back({{"BucketIndex", integer_json(index)},
                      {"LowBound", integer_json(bounds[index].lower)},
                      {"HighBound", integer_json(bounds[index].upper)},
                      {"BucketHits", optional_integer(bucket.hits)},
                      {"BucketMin", optional_integer(bucket.minimum)},
                      {"BucketMax", optional_integer(bucket.maximum)},
                      {"BucketSum", optional_integer(bucket.sum)}});
  }
  return report;
}

std::pair<const char*, Json> report_of(const Reading& reading) {
  if (reading.channel().type.format == Format::simple && reading.value())
    return {"SimpleReport", integer_json(*reading.value())};
  if (reading.format() == Format::state)
    return {"StateReport", state_report(reading)};
  return {"HistogramReport", histogram_report(reading)};
}

Json unit_report(Unit unit) {
  const Unit base = Unit::of(unit.quantity());
  Json report{{"UnitLabel", unit.label()}, {"BaseUnitLabel", base.label()}};
  if (const std::optional<double> scale = convert(1, unit, base))
    report["UnitScale"] = real_json(*scale);
  return report;
}

/// Null if the reading has nothing to report.
Json processed(const Reading& reading) {
  const Channel& channel = reading.channel();
  const auto [format, report] = report_of(reading);
  if (report.is_null())
    return nullptr;
  Json json = channel_json(channel);
  for (const char* key : {legend_key::driver_id, legend_key::channel, legend_key::info})
    json.erase(key);
  json.update({{"ChannelName", channel.name()}, {"Format", format}, {format, report}});
  if (channel.unit.value_or(Unit{}) != Unit{})
    json.update({{"UnitLabel", channel.unit->label()},
                 {"Unit", unit_report(*channel.unit)},
                 {"Units", unit_report(*channel.unit)}});
  return json;
}

Json samples_processed(const Call& call) {
  std::vector<Json> channels;
  for (const ChannelData& data : nested_channels(call["samples"]))
    if (channels.emplace_back(processed(data.reading())).is_null())
      return returns(nullptr);
  return returns(in_shape_of(call["samples"], [&](std::size_t index) { return channels[index]; }));
}

} // namespace

Counterparts sample_counterparts() {
  return {
      {"CreateSubscription", create_subscription},
      {"CreateNewRawSamplesBuffer", copy_buffer},
      {"CreateSamples", create_samples},
      {"CreateSamplesRaw", create_samples},
      {"IterateNewSamples", iterate_samples},
      {"IterateSamplesRaw", iterate_samples},
      {"UpdateSamples", update_samples},
      {"UpdateSamplesRaw", update_samples},
      {"CreateSamplesDelta", samples_delta},
      {"SampleCreateDelta", sample_delta},
      {"CreateSamplesProcessed", samples_processed},
  };
}

} // namespace ioreport::vectors
