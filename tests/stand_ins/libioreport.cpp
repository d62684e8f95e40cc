// The few functions of libIOReport that `verify live` calls, served from the stand-in registry and its counters.

#include "tests/stand_ins/iokit.h"

#include <cstring>
#include <format>

namespace stand_in {
namespace {

using ioreport::Element;

Ref create_aggregate(Property::Array channels) {
  return create({Property::Dictionary{{"IOReportChannels", {std::move(channels)}}}});
}

void add_channels(const Entry& driver, const Property& legend_entry, Property::Array& channels) {
  for (const Property& fields : *legend_entry.find<Property::Array>("IOReportChannels")) {
    Property::Dictionary channel = *legend_entry.as<Property::Dictionary>();
    channel.erase("IOReportChannels");
    channel["LegendChannel"] = fields;
    channel["DriverID"] = {static_cast<std::int64_t>(driver.id)};
    channel["DriverName"] = {std::format("{} <id {:#x}>", driver.name, driver.id)};
    channels.push_back({channel});
  }
}

Property::Data elements_for(const Property& channel, const std::vector<Element>& elements) {
  const ioreport::ChannelKey key(*channel.find<std::int64_t>("DriverID"),
                                 *channel.find<Property::Array>("LegendChannel")->front().as<std::int64_t>());
  Property::Data bytes;
  for (const Element& element : elements)
    if (element.key == key)
      bytes.append_range(std::as_bytes(std::span(&element, 1)));
  return bytes;
}

std::uint64_t raw_word(Ref sample, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, &read(sample).find<Property::Data>("RawElements")->at(offset), sizeof word);
  return word;
}

} // namespace
} // namespace stand_in

using namespace stand_in;

extern "C" {

Ref IOReportCopyAllChannels(std::uint64_t /*options*/, Ref* /*error*/) {
  Property::Array channels;
  for (const Entry& driver : registry())
    if (driver.properties.contains("IOReportLegendPublic"))
      for (const Property& entry : *driver.properties.at("IOReportLegend").as<Property::Array>())
        add_channels(driver, entry, channels);
  return create_aggregate(channels);
}

Ref IOReportCreateSubscription(Ref /*allocator*/, Ref desired, Ref* granted, std::uint64_t /*options*/,
                               Ref* /*error*/) {
  if (read(desired).find<Property::Array>("IOReportChannels")->empty())
    return nullptr;
  *granted = create(read(desired));
  return create_opaque({});
}

Ref IOReportCreateSamples(Ref subscription, Ref channels, Ref* /*error*/) {
  payload(subscription).reset(); // aborts unless it is a live subscription
  const std::vector<Element> elements = counters()();
  const Property granted = read(channels);
  Property::Array samples;
  for (const Property& channel : *granted.find<Property::Array>("IOReportChannels")) {
    Property::Dictionary sample = *channel.as<Property::Dictionary>();
    if (const Property::Data bytes = elements_for(channel, elements); !bytes.empty()) {
      sample["RawElements"] = {bytes};
      samples.push_back({sample});
    }
  }
  return create_aggregate(samples);
}

std::uint64_t IOReportSimpleGetIntegerValue(Ref sample, std::uint64_t* /*unit*/) { return raw_word(sample, 0x20); }

std::uint64_t IOReportStateGetResidency(Ref sample, int index) { return raw_word(sample, (index * 64) + 0x30); }

} // extern "C"
