#pragma once

#include "ioreport_re/powermetrics/captured.h"

#include <string>

namespace ioreport::powermetrics {

/// One XML document of Apple's plist output. Throws Error if it is no such thing.
[[nodiscard]] CapturedReport read_plist(std::string document, CaptureStore& store);

} // namespace ioreport::powermetrics
