#include "ioreport_re/vectors/signatures.h"

#include <algorithm>

namespace ioreport::vectors {
namespace {

using enum Kind;
using enum Environment;

constexpr Parameter channel{"channel", object}, aggregate{"aggregate", object}, channels{"channels", object},
    samples{"samples", object}, older{"older", object}, newer{"newer", object}, raw{"raw", object},
    group{"group", object}, subgroup{"subgroup", object}, matching{"matching", object};
constexpr Parameter position{"index", int32}, options{"options", uint32}, prefix{"prefix", c_string},
    error{"error", object_out}, block{"callback", callback}, driver{"service", service},
    interest{"subscription", subscription}, unit{"unit", word}, channel_id{"channel_id", word};

} // namespace

std::span<const Signature> signatures() {
  static const std::vector<Signature> all{
      {"ChannelGetChannelID", word, {channel}},
      {"ChannelGetDriverID", word, {channel}},
      {"ChannelGetUnit", word, {channel}},
      {"ChannelGetFormat", uint8, {channel}},
      {"ChannelGetCategories", uint16, {channel}},
      {"ChannelGetDriverName", object, {channel}},
      {"ChannelGetGroup", object, {channel}},
      {"ChannelGetSubGroup", object, {channel}},
      {"ChannelGetChannelName", object, {channel}},
      {"ChannelGetUnitLabel", object, {channel}},
      {"ChannelCopyDescription", object, {channel, options, prefix}},
      {"SampleCopyDescription", object, {channel, options, prefix}},
      {"ScaleValue", real, {{"value", word}, {"from", word}, {"to", word}}},
      {"CreateUnitInfo", object, {unit}},

      {"SimpleGetIntegerValue", word, {channel, {"unit", word_out}}},
      {"ArrayGetValueAtIndex", word, {channel, position}},
      {"StateGetCount", int32, {channel}},
      {"StateGetCurrent", int32, {channel}},
      {"StateGetIDForIndex", word, {channel, position}},
      {"StateGetInTransitions", word, {channel, position}},
      {"StateGetResidency", word, {channel, position}},
      {"StateGetNameForIndex", object, {channel, position}},
      {"StateGetDutyCycle", real, {channel, position}},
      {"StateGetIndexForID", int32, {channel, {"state_id", word}}},
      {"HistogramGetBucketCount", int32, {channel}},
      {"HistogramGetMinValue", word, {channel}},
      {"HistogramGetMaxValue", word, {channel}},
      {"HistogramGetBucketHits", word, {channel, position}},
      {"HistogramGetBucketMinValue", word, {channel, position}},
      {"HistogramGetBucketMaxValue", word, {channel, position}},
      {"HistogramGetBucketSum", word, {channel, position}},
      {"HistogramGetBucketBounds", status, {channel, position, {"lower", word_out}, {"upper", word_out}}},

      {"CreateAggregate", object, {options}},
      {"GetChannelCount", int32, {aggregate}},
      {"AddChannelDescription",
       status,
       {aggregate,
        {"driver_id", word},
        {"driver_name", object},
        channel_id,
        {"channel_type", word},
        {"name", object},
        group,
        subgroup,
        {"info", object},
        error}},
      {"MergeChannels", int32, {{"target", object}, {"source", object}, error}},
      {"Iterate", int32, {aggregate, block}},
      {"Prune", int32, {aggregate, block}},
      {"SelectChannelsInGroup", int32, {aggregate, group, subgroup, error}},

      {"CopyAllChannels", object, {options, error}, registry},
      {"CopyFilteredChannels", object, {options, error, block}, registry},
      {"CopyChannelsInGroup", object, {group, subgroup, options, error}, registry},
      {"CopyChannelsInCategories", object, {{"categories", uint16}, options, error}, registry},
      {"CopyChannelsOfFormat", object, {{"format", uint8}, options, error}, registry},
      {"CopyChannelsWithUnit", object, {unit, options, error}, registry},
      {"CopyChannelsForDriver", object, {driver, options, error}, registry},
      {"CopyChannelsForDrivers", object, {matching, options, error}, registry},
      {"CopyChannelsWithID", object, {matching, channel_id, error}, registry},
      {"CopyDriverName", object, {driver}, registry},

      {"CreateSubscription",
       subscription,
       {{"allocator", object}, {"desired", object}, {"subscribed", object_out}, options, error},
       hub},
      {"CreateSamples", object, {interest, channels, error}, hub},
      {"CreateNewRawSamplesBuffer", object, {interest, channels, error}, hub},
      {"IterateNewSamples", int32, {interest, channels, error, block}, hub},
      {"UpdateSamples", boolean, {samples, interest, error}, hub},
      {"CreateSamplesRaw", object, {channels, raw, error}},
      {"IterateSamplesRaw", int32, {channels, raw, error, block}},
      {"UpdateSamplesRaw", boolean, {samples, raw, error}},
      {"CreateSamplesDelta", object, {older, newer, error}},
      {"SampleCreateDelta", object, {older, newer, error}},
      {"CreateSamplesProcessed", object, {samples, error}},
  };
  return all;
}

const Signature* find_signature(std::string_view function) {
  const auto found = std::ranges::find(signatures(), function, &Signature::function);
  return found == signatures().end() ? nullptr : &*found;
}

} // namespace ioreport::vectors
