#pragma once

#include "ioreport_re/darwin/core_foundation.h"
#include "ioreport_re/power/machine.h"

#include <optional>
#include <vector>

namespace ioreport::live {

/// The thermometers of the HID event system that the Model reads.
class HidSensors {
public:
  /// Adds them to `sensors`. Throws Error, and adds none, if the event system refuses.
  explicit HidSensors(std::vector<Sensor>& sensors);

  /// Appends one value for each sensor that was added.
  void read(std::vector<std::optional<double>>& values) const;

private:
  darwin::cf::Owned client_; ///< its services work only while it lives
  darwin::cf::Owned all_services_;
  std::vector<darwin::cf::Ref> services_;
};

} // namespace ioreport::live
