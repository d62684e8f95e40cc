#pragma once

#include "macho/format.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace uncache::extract {

enum class Loss : std::uint8_t { pointer, call, reference, missing_import_name, out_of_reach, section_header };

/// What could not be recovered in one image, and where.
class Losses {
public:
  void add(Loss kind, Address where);
  /// One sentence for all of it; empty if nothing was lost.
  [[nodiscard]] std::string describe() const;

private:
  struct Tally {
    std::size_t count = 0;
    std::vector<Address> first;
  };
  std::array<Tally, 6> tallies_;
};

} // namespace uncache::extract
