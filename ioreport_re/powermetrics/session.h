#pragma once

#include "ioreport_re/power/source.h"
#include "ioreport_re/powermetrics/options.h"

#include <functional>
#include <string_view>

namespace ioreport::powermetrics {

/// The world outside a run.
struct Host {
  std::function<void(std::string_view)> write; ///< gets the header, and then each report whole
  std::function<void(std::string_view)> note;  ///< gets one line for standard error, without its line end
  /// Returns when the next sample is due, or false if the run is to end.
  std::function<bool()> wait = [] { return true; };
};

/// Does what Apple's program does after reading its options, until the count is reached, the host says stop or the
/// source ends. Throws Refusal if the machine cannot be described.
void run(const Options& options, Source& source, const Host& host);

} // namespace ioreport::powermetrics
