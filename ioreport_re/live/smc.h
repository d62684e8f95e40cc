#pragma once

#include "ioreport_re/core/service.h"
#include "ioreport_re/power/machine.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace ioreport::live {

/// The keys of the System Management Controller that the Model reads. It never writes one.
class SmcSensors {
public:
  /// Adds them to `sensors`. Throws Error, and adds none, if there is no SMC or it refuses.
  SmcSensors(IoKit& iokit, std::vector<Sensor>& sensors);

  /// Appends one value for each sensor that was added.
  void read(std::vector<std::optional<double>>& values) const;

private:
  struct Key {
    std::uint32_t code;
    std::uint32_t size;
  };

  Connection connection_;
  std::vector<Key> keys_;
};

} // namespace ioreport::live
