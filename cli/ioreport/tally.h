#pragma once

#include <cstddef>

namespace ioreport::commands {

/// How the cases of a `verify` command came out.
struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
};

/// Prints the last line, "N passed, N failed", and returns the exit status: 1 if any case failed or none ran.
/// After JSON rows the line goes to standard error, so that the output stays JSON.
[[nodiscard]] int conclude(const Tally& tally, bool after_json = false);

} // namespace ioreport::commands
