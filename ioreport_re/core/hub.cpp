#include "ioreport_re/core/hub.h"

#include "support/error.h"

namespace ioreport {
namespace {

using uncache::Error;

// The methods of the hub's user client. No published header has them: these are the ones that Apple's library calls.
constexpr std::uint32_t open_selector = 0;
constexpr std::uint32_t configure_interests_selector = 2;
constexpr std::uint32_t update_selector = 3;

SharedChannels share_valid(std::vector<Channel> channels) {
  if (channels.empty())
    throw Error("there are no channels to subscribe to");
  for (const Channel& channel : channels)
    if (!known(channel.key.driver_id) || !channel.has_id_and_type())
      throw Error("channel {} lacks a driver ID, a channel ID or a type", channel.name());
  return share(std::move(channels));
}

Connection open_hub(IoKit& iokit) {
  const std::optional<Service> hub = find_service(iokit, match_class("IOReportHub"));
  if (!hub)
    throw Error("this system has no IOReportHub");
  Connection connection = hub->open();
  connection.call({.selector = open_selector});
  return connection;
}

/// Sends an IOReportInterestList: a 32-bit count, padding, and three words per channel.
std::uint64_t configure_interests(const Connection& hub, std::span<const Channel> channels) {
  std::vector<std::uint64_t> list{channels.size()};
  for (const Channel& channel : channels)
    list.insert(list.end(), {channel.key.driver_id, channel.key.channel_id, channel.type.word()});
  std::uint64_t token = 0;
  hub.call({.selector = configure_interests_selector,
            .struct_in = std::as_bytes(std::span(list)),
            .scalars_out = {&token, 1}});
  return token;
}

} // namespace

Subscription::Subscription(IoKit& iokit, std::vector<Channel> channels)
    : channels_(share_valid(std::move(channels))), hub_(open_hub(iokit)),
      token_(configure_interests(hub_, channels_->channels())),
      mapping_(checked(iokit.map_memory(hub_.port(), static_cast<std::uint32_t>(token_)), "map IOReportHub's buffer")) {
}

Subscription::~Subscription() {
  hub_.iokit().unmap_memory(hub_.port(), static_cast<std::uint32_t>(token_), mapping_.data());
}

std::span<const std::byte> Subscription::update() {
  hub_.call({.selector = update_selector, .scalars_in = {&token_, 1}});
  return mapping_;
}

Sample Subscription::sample() { return parse_sample(channels_, update()); }

} // namespace ioreport
