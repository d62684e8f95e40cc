// The functions that read one channel, and units.

#include "ioreport_re/core/description.h"
#include "ioreport_re/core/legend.h"
#include "ioreport_re/vectors/counterparts.h"

#include <cmath>

namespace ioreport::vectors {
namespace {

Channel channel_of(const Call& call) { return to_channel(call["channel"]).channel; }

/// A negative index becomes a huge one.
std::size_t index_of(const Call& call) { return static_cast<std::size_t>(call["index"].get<int>()); }

Json returns_word(std::optional<std::uint64_t> word) { return returns(hex_word(word.value_or(no_value))); }
Json returns_index(std::optional<std::size_t> index) { return returns(index ? static_cast<int>(*index) : -1); }
Json returns_text(const std::optional<std::string>& text) { return returns(text ? Json(*text) : Json()); }

std::optional<std::uint64_t> unit_word(const Channel& channel) {
  return channel.unit.transform([](Unit unit) { return unit.word; });
}

template <Format Wanted>
Json legend_count(const Call& call) {
  const ChannelType type = channel_of(call).type;
  return returns(type.format == Wanted ? type.element_count : -1);
}

template <auto Accessor, auto Field>
Json element_field(const Call& call) {
  const auto element = (to_channel(call["channel"]).reading().*Accessor)(index_of(call));
  return element ? returns_word((*element).*Field) : returns_word({});
}

Json simple_value(const Call& call) {
  const ChannelData data = to_channel(call["channel"]);
  Json output = returns_word(data.reading().value());
  if (call["unit"] == true) {
    const bool is_readable = data.reading().format() == Format::simple && data.elements.size() == 1;
    output["unit"] = is_readable ? Json(hex_word(unit_word(data.channel).value_or(no_value))) : Json();
  }
  return output;
}

Json state_name(const Call& call) {
  const ChannelData data = to_channel(call["channel"]);
  const std::optional<State> state = data.reading().state(index_of(call));
  return returns_text(state && data.reading().has_state_names() ? state->name() : std::nullopt);
}

Json bucket_bounds(const Call& call) {
  const std::vector<BucketBounds> bounds = channel_of(call).bucket_bounds();
  const std::size_t index = index_of(call);
  Json output = returns(index < bounds.size() ? io_success : io_failure);
  for (const auto& [name, field] : {std::pair("lower", &BucketBounds::lower), {"upper", &BucketBounds::upper}})
    if (call[name] == true)
      output[name] = index < bounds.size() ? Json(hex_word(bounds[index].*field)) : Json();
  return output;
}

Json channel_description(const Call& call) {
  const Channel channel = channel_of(call);
  return returns(channel.has_id_and_type() ? Json(describe(channel, call.text("prefix").value_or(""))) : Json());
}

Json sample_description(const Call& call) {
  const ChannelData data = to_channel(call["channel"]);
  const std::string prefix = call.text("prefix").value_or("");
  const std::optional<std::string> text = describe(data.reading(), prefix);
  if (!text && (call["options"].get<std::uint64_t>() & 1) != 0)
    return returns(std::format("{}{:>32} =  error \n", prefix, data.channel.name()));
  return returns_text(text);
}

Json scale_value(const Call& call) {
  const auto value = static_cast<double>(call.word("value"));
  return returns(real_json(convert(value, {call.word("from")}, {call.word("to")}).value_or(NAN)));
}

Json unit_info(const Call& call) {
  return returns(channel_json({.unit = Unit{call.word("unit")}}).at(legend_key::info));
}

} // namespace

Counterparts reading_counterparts() {
  static constexpr auto data = [](const Call& call) { return to_channel(call["channel"]); };
  return {
      {"ChannelGetChannelID", [](const Call& call) { return returns_word(channel_of(call).key.channel_id); }},
      {"ChannelGetDriverID", [](const Call& call) { return returns_word(channel_of(call).key.driver_id); }},
      {"ChannelGetUnit", [](const Call& call) { return returns_word(unit_word(channel_of(call))); }},
      {"ChannelGetFormat", [](const Call& call) { return returns(channel_of(call).type.format); }},
      {"ChannelGetCategories", [](const Call& call) { return returns(channel_of(call).type.categories); }},
      {"ChannelGetDriverName", [](const Call& call) { return returns(channel_of(call).driver_name); }},
      {"ChannelGetGroup", [](const Call& call) { return returns_text(channel_of(call).group); }},
      {"ChannelGetSubGroup", [](const Call& call) { return returns_text(channel_of(call).subgroup); }},
      {"ChannelGetChannelName", [](const Call& call) { return returns(channel_of(call).name()); }},
      {"ChannelGetUnitLabel",
       [](const Call& call) { return returns_text(channel_of(call).unit.transform(&Unit::label)); }},
      {"ChannelCopyDescription", channel_description},
      {"SampleCopyDescription", sample_description},
      {"ScaleValue", scale_value},
      {"CreateUnitInfo", unit_info},

      {"SimpleGetIntegerValue", simple_value},
      {"ArrayGetValueAtIndex",
       [](const Call& call) { return returns_word(data(call).reading().array_value(index_of(call))); }},

      {"StateGetCount", legend_count<Format::state>},
      {"StateGetIDForIndex", element_field<&Reading::state, &State::id>},
      {"StateGetInTransitions", element_field<&Reading::state, &State::transitions>},
      {"StateGetResidency", element_field<&Reading::state, &State::residency>},
      {"StateGetNameForIndex", state_name},
      {"StateGetCurrent", [](const Call& call) { return returns_index(data(call).reading().current_state()); }},
      {"StateGetIndexForID",
       [](const Call& call) { return returns_index(data(call).reading().find_state(call.word("state_id"))); }},
      {"StateGetDutyCycle",
       [](const Call& call) {
         return returns(real_json(data(call).reading().duty_cycle(index_of(call)).value_or(NAN)));
       }},

      {"HistogramGetBucketCount", legend_count<Format::histogram>},
      {"HistogramGetBucketHits", element_field<&Reading::bucket, &Bucket::hits>},
      {"HistogramGetBucketMinValue", element_field<&Reading::bucket, &Bucket::minimum>},
      {"HistogramGetBucketMaxValue", element_field<&Reading::bucket, &Bucket::maximum>},
      {"HistogramGetBucketSum", element_field<&Reading::bucket, &Bucket::sum>},
      {"HistogramGetBucketBounds", bucket_bounds},
      {"HistogramGetMinValue", [](const Call& call) { return returns_word(data(call).reading().minimum()); }},
      {"HistogramGetMaxValue", [](const Call& call) { return returns_word(data(call).reading().maximum()); }},
  };
}

} // namespace ioreport::vectors
