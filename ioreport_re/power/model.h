#pragma once

#include "ioreport_re/power/figures.h"
#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <memory>
#include <span>
#include <string>

namespace ioreport {

struct Layout;

/// Turns two snapshots of a machine into the figures of the time between them. It finds its channels, tables and
/// sensors by name once, and keeps nothing from one interval to the next.
class Model {
public:
  /// `first` is the machine's first snapshot, which shows the counters that this chip really keeps.
  Model(const Machine& machine, const Snapshot& first);

  [[nodiscard]] Figures measure(const Snapshot& before, const Snapshot& after) const;

  /// What one snapshot gives: temperatures are known, and whatever needs an interval is Status::warmup.
  [[nodiscard]] Figures measure(const Snapshot& only) const;

  /// A sentence for each thing that this machine lacks, or that does not fit: "no temperature sensors".
  [[nodiscard]] std::span<const std::string> notes() const;

  [[nodiscard]] const Layout& layout() const { return *layout_; }

private:
  std::shared_ptr<const Layout> layout_;
};

} // namespace ioreport
