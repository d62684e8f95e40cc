#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

namespace ioreport {

/// The parts of a Snapshot that cost time on a live machine, and are read only when asked for.
struct Extras {
  bool sensors = false;
  bool battery = false; ///< and the backlights
  bool network = false;
  bool disks = false;
  bool interrupts = false;
  bool sfi = false;
  bool tasks = false;
};

/// Where snapshots come from: the live machine, a recording or a scenario.
class Source {
public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] virtual const Machine& machine() const = 0;

  /// A live source reads the present moment, so its caller waits between snapshots. Any other has them ready.
  [[nodiscard]] virtual bool is_live() const = 0;

  /// Replaces all of `snapshot` with the next one, reusing its memory. At the end it returns false, and leaves
  /// `snapshot` as it was.
  virtual bool read(Snapshot& snapshot) = 0;
};

} // namespace ioreport
