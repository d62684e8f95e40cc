#pragma once

#include "ioreport_re/core/sample.h"
#include "ioreport_re/darwin/core_foundation.h"

#include <vector>

// The system's own libIOReport, which is used only to check ours against it. Failures throw Error.
namespace ioreport::darwin {

/// What IOReportCopyAllChannels lists.
[[nodiscard]] std::vector<Channel> apple_channels();

/// The counterpart of Subscription.
class AppleSubscription {
public:
  explicit AppleSubscription(std::vector<Channel> channels);

  /// Simple values and residencies are as Apple's accessors read them, so that a change in the layout of an element
  /// shows as a difference from our own sample.
  [[nodiscard]] Sample sample() const;

private:
  SharedChannels channels_;
  cf::Owned granted_;
  cf::Owned subscription_;
};

} // namespace ioreport::darwin
