#pragma once

#include "ioreport_re/power/interval.h"

#include <cstdint>
#include <expected>
#include <vector>

// How far the counters outside IOReport moved in an interval.
namespace ioreport::powermetrics {

/// Status::reset if a total shrank, as it does when a device goes away.
[[nodiscard]] std::expected<NetworkCounters, Status> network_traffic(const Interval& interval);
[[nodiscard]] std::expected<DiskCounters, Status> disk_traffic(const Interval& interval);

/// One for each CPU.
[[nodiscard]] std::expected<std::vector<InterruptCounters>, Status> interrupt_traffic(const Interval& interval);

} // namespace ioreport::powermetrics
