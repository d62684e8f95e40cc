#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/names.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ioreport {

/// A cluster or an engine, as the names of its channels spell it.
struct Place {
  std::optional<std::uint32_t> die{}; ///< {d}; {D} is "DIE_{d}_". Nothing on a chip with one die.
  char type = 'E';                    ///< {T}, or {t} in lower case
  std::string label{};                ///< {L}
  std::uint32_t rank = 0;             ///< {k}; {z} drops a 0 unless the type is M
  bool alone = true;                  ///< {a} is {k} unless it is alone
};

/// A machine's channels by name. It borrows them.
class ChannelIndex {
public:
  struct Entry {
    std::string name; ///< without padding
    const MachineChannel* channel;
  };

  explicit ChannelIndex(const Machine& machine);

  /// In IOReport's order.
  [[nodiscard]] std::span<const Entry> in(names::Group group) const;

  /// The last channel that has one of the names, or null.
  [[nodiscard]] const MachineChannel* find(const names::Channels& channels, const Place& place = {}) const;

private:
  std::map<names::Group, std::vector<Entry>> groups_;
};

} // namespace ioreport
