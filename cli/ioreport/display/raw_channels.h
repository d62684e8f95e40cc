#pragma once

#include "ioreport_re/core/sample.h"
#include "ioreport_re/power/energy.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ioreport::display {

/// A channel's names, without the spaces that drivers pad them with. What it lacks is empty.
struct ChannelNames {
  explicit ChannelNames(const Channel& channel);

  /// Whether a shell pattern, in any case, matches its name, its group, or one of the paths "group/name",
  /// "group/subgroup" and "group/subgroup/name".
  [[nodiscard]] bool match(const std::string& pattern) const;

  std::string group;
  std::string subgroup;
  std::string name;
  std::string unit;
};

/// Throws Error, with the nearest names, unless one of the machine's channels matches.
void require_channel(const Machine& machine, const std::string& pattern);

/// One number of a channel: its value, a state's residency, a bucket's hits, or an entry of its array.
struct RawRow {
  const ChannelNames* channel = nullptr;
  std::string item{};
  std::string_view unit{};
  std::optional<std::int64_t> value{};  ///< at the end of the interval
  std::optional<std::int64_t> change{}; ///< in the interval
  std::optional<double> watts{};        ///< for an energy
  std::optional<double> percent{};      ///< for a state
  Status status = Status::missing;
};

/// Some channels of a machine, which must outlive this, as they are and not as figures.
class RawChannels {
public:
  /// Each pattern must match some channel.
  RawChannels(const Machine& machine, const std::vector<std::string>& patterns);

  [[nodiscard]] std::vector<RawRow> rows(const Interval& interval) const;

private:
  struct Entry {
    const MachineChannel* listed;
    ChannelNames names;
    std::optional<EnergyMeter> meter;
  };

  [[nodiscard]] Sample sample_of(const Snapshot& snapshot) const;

  std::vector<Entry> entries_;
  SharedChannels channels_;
};

} // namespace ioreport::display
