#pragma once

#include "ioreport_re/core/sample.h"
#include "ioreport_re/core/service.h"

#include <cstdint>
#include <span>
#include <vector>

namespace ioreport {

/// An interest in some channels, registered with the kernel's IOReportHub. It needs no root. Making one is slow and
/// sampling it is quick, so keep it. The IoKit must outlive it.
class Subscription {
public:
  /// Throws Error if there are no channels, or the kernel refuses. A channel need not be in any legend.
  Subscription(IoKit& iokit, std::vector<Channel> channels);
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription();

  [[nodiscard]] const SharedChannels& channels() const { return channels_; }

  /// Asks the drivers for their counters. The kernel may leave channels out.
  [[nodiscard]] Sample sample();
  /// The same, as the kernel's own bytes, which are valid until the next call.
  [[nodiscard]] std::span<const std::byte> update();

private:
  SharedChannels channels_;
  Connection hub_;
  std::uint64_t token_;
  std::span<const std::byte> mapping_;
};

} // namespace ioreport
