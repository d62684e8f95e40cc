#pragma once

#include "ioreport_re/emulator/library.h"
#include "ioreport_re/vectors/call.h"

namespace ioreport::emulator {

/// Makes a vector's call to the library, from a clean state, and gives the vector's `output`.
/// Throws Crash or Unsupported.
[[nodiscard]] vectors::Json invoke(Machine& machine, Library& library, const vectors::Call& call);

} // namespace ioreport::emulator
