#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/power/snapshot.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ioreport::recording {

/// The bulk of a sample's line: one list per field of the elements, and one for the sensors, each holding only what
/// changed since the line before. docs/recording-format.md defines them. An object serves one direction of one file.
///
/// These lists are read and written here, not by the JSON library, which is ten times too slow for a day's recording.
class Columns {
public:
  explicit Columns(const Machine& machine);

  /// Appends the lists, each after a comma, and the bracket that ends the line's array.
  void encode(const Snapshot& snapshot, std::string& out);

  /// Reads what `encode` wrote for a snapshot at `ticks`.
  void decode(std::string_view text, std::uint64_t ticks);
  /// Sets the elements and sensors of `snapshot` to those decoded last.
  void copy_to(Snapshot& snapshot) const;

  /// More than `encode` ever appends.
  [[nodiscard]] std::size_t longest_text() const;

private:
  std::vector<ChannelKey> keys_;
  std::vector<Element> elements_;
  std::vector<std::uint64_t> sensors_; ///< in thousandths
};

} // namespace ioreport::recording
