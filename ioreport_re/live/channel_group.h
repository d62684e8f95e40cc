#pragma once

#include "ioreport_re/core/hub.h"
#include "ioreport_re/power/machine.h"

#include <span>
#include <vector>

namespace ioreport::live {

/// Some channels with a subscription of their own, because the kernel refuses a subscription as a whole.
class ChannelGroup {
public:
  /// Adds to `machine` those that the kernel does report. Throws Error, and adds none, if it refuses.
  ChannelGroup(IoKit& iokit, std::vector<Channel> channels, Machine& machine);

  /// Copies each channel to its place among a snapshot's elements, unless it is absent or has changed its shape.
  void read(std::span<Element> elements);

private:
  struct Place {
    std::size_t channel; ///< in the subscription
    std::size_t first_element;
    ChannelType type;
  };

  Subscription subscription_;
  std::vector<Place> places_;
};

} // namespace ioreport::live
