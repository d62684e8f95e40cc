#pragma once

#include "ioreport_re/core/channel.h"
#include "ioreport_re/core/iokit.h"

#include <filesystem>
#include <string_view>
#include <vector>

namespace ioreport::live {

/// The energy counters of the CPU's performance controller. They are in no catalogue, and go on counting on macOS 27,
/// which freezes the Energy Model for programs without Apple's entitlement.
///
/// A wrong ID may read an unrelated counter, so an unknown driver or version of macOS throws Error. Older systems have
/// no need of them, and get none. `updates`, unless empty, names a JSON file that is merged over the built-in table.
[[nodiscard]] std::vector<Channel> clpc_channels(IoKit& iokit, std::string_view macos_version,
                                                 const std::filesystem::path& updates);

} // namespace ioreport::live
