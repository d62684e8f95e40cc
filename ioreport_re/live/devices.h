#pragma once

#include "ioreport_re/core/iokit.h"
#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <optional>
#include <string>

// What drivers publish as properties in the I/O Registry. Each gives nothing on a machine that lacks the device.
namespace ioreport::live {

/// The properties of one node of the device tree that the Model reads.
[[nodiscard]] std::optional<Machine::Node> read_node(IoKit& iokit, const std::string& path);

[[nodiscard]] std::optional<Battery> read_battery(IoKit& iokit);
[[nodiscard]] std::optional<Backlight> read_backlight(IoKit& iokit);
[[nodiscard]] std::optional<DiskCounters> read_disks(IoKit& iokit);

} // namespace ioreport::live
