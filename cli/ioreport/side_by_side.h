#pragma once

#include "ioreport_re/power/source.h"

#include <cstdint>
#include <filesystem>
#include <string>

namespace ioreport::commands {

struct SideBySide {
  std::string program; ///< Apple's powermetrics
  std::uint64_t reports = 0;
  std::uint64_t interval_ms = 0;
  std::filesystem::path output;
  std::filesystem::path recording;
};

/// Runs the program into `output` while recording `source`. Throws Error if it fails or hangs, or if we are
/// interrupted. It has ended when this returns, in any way.
void run_side_by_side(const SideBySide& plan, Source& source);

} // namespace ioreport::commands
