#pragma once

#include "ioreport_re/power/source.h"
#include "ioreport_re/recording/replay.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

namespace ioreport {

struct SourceOptions {
  Extras extras{};
  /// Picks channels of the live machine to sample beside those that the Model reads. It may be empty.
  std::function<bool(const Channel&)> more_channels{};
  Warn warn{};
};

/// The recording or scenario `replay` or, if that is empty, this Mac. Throws Error on any other system.
[[nodiscard]] std::unique_ptr<Source> open_source(const std::filesystem::path& replay,
                                                  const SourceOptions& options = {});

/// The channels that were recorded in `replay` or, if that is empty, all that this Mac offers.
[[nodiscard]] std::vector<Channel> list_channels(const std::filesystem::path& replay, const Warn& warn = {});

} // namespace ioreport
