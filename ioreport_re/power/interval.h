#pragma once

#include "ioreport_re/power/figures.h"
#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <cstddef>
#include <cstdint>
#include <expected>

namespace ioreport {

/// The time between two snapshots.
struct Interval {
  const Snapshot& before;
  const Snapshot& after;
  Timebase timebase;
  std::uint64_t ticks = after.ticks > before.ticks ? after.ticks - before.ticks : 0;
  double seconds = timebase.seconds(ticks);

  /// How far a simple channel's value, or a state's residency, has moved.
  [[nodiscard]] std::expected<std::uint64_t, Status> advance(std::size_t element, Format format) const {
    const std::uint64_t from = counter(before, element, format);
    const std::uint64_t to = counter(after, element, format);
    if (to == no_value)
      return std::unexpected(Status::missing);
    if (from == no_value)
      return std::unexpected(Status::warmup);
    if (to < from || after.ticks < before.ticks)
      return std::unexpected(Status::reset);
    if (ticks == 0)
      return std::unexpected(Status::stale);
    return to - from;
  }

  [[nodiscard]] static std::uint64_t counter(const Snapshot& snapshot, std::size_t element, Format format) {
    if (element >= snapshot.elements.size() || snapshot.elements[element].type.format != format)
      return no_value;
    return snapshot.elements[element].values[format == Format::state ? slot::residency : slot::value];
  }
};

} // namespace ioreport
