#include "ioreport_re/darwin/apple_ioreport.h"

#include "ioreport_re/core/legend.h"
#include "ioreport_re/darwin/library.h"
#include "support/error.h"

namespace ioreport::darwin {
namespace {

using cf::Ref;
using uncache::Error;

struct Api {
  Library library{libioreport_path};
  Ref (*copy_all_channels)(std::uint64_t options, Ref* error) = library["IOReportCopyAllChannels"];
  Ref (*create_subscription)(Ref allocator, Ref desired, Ref* granted, std::uint64_t options,
                             Ref* error) = library["IOReportCreateSubscription"];
  Ref (*create_samples)(Ref subscription, Ref channels, Ref* error) = library["IOReportCreateSamples"];
  std::uint64_t (*simple_value)(Ref sample, std::uint64_t* unit) = library["IOReportSimpleGetIntegerValue"];
  std::uint64_t (*residency)(Ref sample, int index) = library["IOReportStateGetResidency"];
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

std::vector<Ref> channels_of(const cf::Owned& aggregate) {
  return cf::items(cf::find(aggregate.get(), legend_key::channels));
}

std::vector<Element> elements_of(Ref sample) {
  const Property raw = cf::read(cf::find(sample, legend_key::elements));
  const auto* bytes = raw.as<Property::Data>();
  std::vector<Element> elements = bytes != nullptr ? copy_elements(*bytes) : std::vector<Element>();
  for (int index = 0; Element& element : elements) {
    if (element.type.format == Format::simple)
      element.values[slot::value] = api().simple_value(sample, nullptr);
    else if (element.type.format == Format::state)
      element.values[slot::residency] = api().residency(sample, index);
    ++index;
  }
  return elements;
}

} // namespace

std::vector<Channel> apple_channels() {
  const cf::Owned aggregate(api().copy_all_channels(0, nullptr));
  if (!aggregate)
    throw Error("the system's libIOReport cannot list its channels");
  std::vector<Channel> channels;
  for (const Ref channel : channels_of(aggregate))
    channels.push_back(parse_channel(cf::read(channel)));
  return channels;
}

AppleSubscription::AppleSubscription(std::vector<Channel> channels) : channels_(share(std::move(channels))) {
  Property::Array wanted;
  for (const Channel& channel : channels_->channels())
    wanted.push_back({channel_dictionary(channel)});
  const cf::Owned desired = cf::create({Property::Dictionary{{legend_key::channels, {std::move(wanted)}}}});
  Ref granted = nullptr;
  subscription_.reset(api().create_subscription(nullptr, desired.get(), &granted, 0, nullptr));
  granted_.reset(granted);
  if (!subscription_ || !granted_)
    throw Error("the system's libIOReport cannot subscribe to these {} channels", channels_->channels().size());
}

Sample AppleSubscription::sample() const {
  const cf::Owned samples(api().create_samples(subscription_.get(), granted_.get(), nullptr));
  if (!samples)
    throw Error("the system's libIOReport cannot take a sample");
  std::vector<Element> elements;
  for (const Ref sample : channels_of(samples))
    elements.append_range(elements_of(sample));
  return {channels_, std::move(elements)};
}

} // namespace ioreport::darwin
