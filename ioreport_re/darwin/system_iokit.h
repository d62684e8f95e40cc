#pragma once

#include "ioreport_re/core/iokit.h"

namespace ioreport::darwin {

/// The running system's IOKit, loaded on first use. Throws Error if there is none.
[[nodiscard]] IoKit& system_iokit();

} // namespace ioreport::darwin
