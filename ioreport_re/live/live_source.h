#pragma once

#include "ioreport_re/core/iokit.h"
#include "ioreport_re/live/open.h"

#include <memory>
#include <vector>

namespace ioreport::live {

/// The machine behind `iokit`, which must outlive the source. A part that fails is left out, with one warning.
[[nodiscard]] std::unique_ptr<Source> open_machine(IoKit& iokit, const SourceOptions& options);

/// Every channel that it offers, the hidden ones of the CLPC driver included.
[[nodiscard]] std::vector<Channel> machine_channels(IoKit& iokit, const Warn& warn);

} // namespace ioreport::live
