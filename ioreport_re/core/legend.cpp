#include "ioreport_re/core/legend.h"

#include "support/byte_view.h"
#include "support/error.h"

namespace ioreport {
namespace {

using uncache::Error;

std::optional<std::string> copy_of(const std::string* text) {
  return text != nullptr ? std::optional(*text) : std::nullopt;
}

Property number(std::uint64_t bits) { return {static_cast<std::int64_t>(bits)}; }

void read_info(const Property& info, Channel& channel) {
  if (const auto* unit = info.find<std::int64_t>(legend_key::unit); unit != nullptr && known(*unit))
    channel.unit = Unit{static_cast<std::uint64_t>(*unit)};
  if (const auto* config = info.find<Property::Data>(legend_key::config)) {
    uncache::ByteCursor cursor({*config, "histogram configuration"});
    channel.segments.resize(config->size() / sizeof(HistogramSegment));
    for (HistogramSegment& segment : channel.segments)
      segment = cursor.read<HistogramSegment>();
  }
}

/// What all channels of one legend entry have in common.
Channel read_shared(const Property& entry, std::uint64_t driver_id, const std::string& driver_name) {
  Channel channel{.key = {.driver_id = driver_id},
                  .driver_name = driver_name,
                  .group = copy_of(entry.find<std::string>(legend_key::group)),
                  .subgroup = copy_of(entry.find<std::string>(legend_key::subgroup))};
  if (const auto* info = entry.find<Property::Dictionary>(legend_key::info))
    read_info({*info}, channel);
  return channel;
}

/// `fields` are the ID, the type word and perhaps a name.
Channel read_channel(const Property::Array* fields, Channel channel) {
  const bool is_whole = fields != nullptr && fields->size() >= 2;
  const auto* id = is_whole ? (*fields)[0].as<std::int64_t>() : nullptr;
  const auto* type = is_whole ? (*fields)[1].as<std::int64_t>() : nullptr;
  if (id == nullptr || type == nullptr)
    throw Error("{} lists a channel without an ID and a type", channel.driver_name);
  channel.key.channel_id = *id;
  channel.type = ChannelType::from_word(*type);
  if (fields->size() > 2)
    channel.legend_name = copy_of((*fields)[2].as<std::string>());
  return channel;
}

} // namespace

std::vector<Channel> parse_legend(const Property& legend, std::uint64_t driver_id, const std::string& driver_name) {
  const auto* entries = legend.as<Property::Array>();
  if (entries == nullptr)
    throw Error("the legend of {} is not an array", driver_name);
  std::vector<Channel> channels;
  for (const Property& entry : *entries) {
    const auto* listed = entry.find<Property::Array>(legend_key::channels);
    if (listed == nullptr)
      continue;
    const Channel shared = read_shared(entry, driver_id, driver_name);
    for (const Property& fields : *listed)
      if (!channels.emplace_back(read_channel(fields.as<Property::Array>(), shared)).has_id_and_type())
        throw Error("{} lists a channel whose ID or type has no value", driver_name);
  }
  return channels;
}

Channel parse_channel(const Property& dictionary) {
  const auto* driver_id = dictionary.find<std::int64_t>(legend_key::driver_id);
  const auto* driver_name = dictionary.find<std::string>(legend_key::driver_name);
  if (driver_id == nullptr || driver_name == nullptr)
    throw Error("a channel's dictionary does not name its driver");
  return read_channel(dictionary.find<Property::Array>(legend_key::channel),
                      read_shared(dictionary, *driver_id, *driver_name));
}

Property::Dictionary channel_dictionary(const Channel& channel) {
  Property::Array fields{number(channel.key.channel_id), number(channel.type.word())};
  if (channel.legend_name)
    fields.push_back({*channel.legend_name});
  Property::Dictionary info;
  if (channel.unit)
    info[legend_key::unit] = number(channel.unit->word);
  if (const std::span config = std::as_bytes(std::span(channel.segments)); !config.empty())
    info[legend_key::config] = {Property::Data(config.begin(), config.end())};

  Property::Dictionary dictionary{{legend_key::driver_id, number(channel.key.driver_id)},
                                  {legend_key::driver_name, {channel.driver_name}},
                                  {legend_key::channel, {std::move(fields)}}};
  if (channel.group)
    dictionary[legend_key::group] = {*channel.group};
  if (channel.subgroup)
    dictionary[legend_key::subgroup] = {*channel.subgroup};
  if (!info.empty())
    dictionary[legend_key::info] = {std::move(info)};
  return dictionary;
}

} // namespace ioreport
