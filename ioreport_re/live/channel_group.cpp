#include "ioreport_re/live/channel_group.h"

#include <algorithm>
#include <format>

namespace ioreport::live {
namespace {

/// No legend has them: each element's state ID spells its name.
std::vector<std::string> state_names(const Reading& reading) {
  std::vector<std::string> names;
  if (reading.format() == Format::state)
    for (const Element& element : reading.elements()) {
      const std::uint64_t id = element.values[slot::state_id];
      names.push_back(printable_id(id).value_or(std::format("{:#x}", id)));
    }
  return names;
}

} // namespace

ChannelGroup::ChannelGroup(IoKit& iokit, std::vector<Channel> channels, Machine& machine)
    : subscription_(iokit, std::move(channels)) {
  const Sample first = subscription_.sample();
  for (std::size_t index = 0; index < first.size(); ++index) {
    const Reading reading = first[index];
    if (reading.elements().empty())
      continue;
    Channel channel = reading.channel();
    channel.type = reading.elements().front().type; // the elements decide where the legend disagrees
    places_.push_back({.channel = index, .first_element = machine.element_count(), .type = channel.type});
    machine.add_channel(std::move(channel), state_names(reading));
  }
}

void ChannelGroup::read(std::span<Element> elements) {
  const Sample sample = subscription_.sample();
  for (const Place& place : places_) {
    const Reading reading = sample[place.channel];
    if (reading.format() == place.type.format && reading.elements().size() == place.type.element_count)
      std::ranges::copy(reading.elements(), &elements[place.first_element]);
  }
}

} // namespace ioreport::live
