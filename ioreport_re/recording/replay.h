#pragma once

#include "ioreport_re/power/source.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

namespace ioreport {

/// Receives a sentence about something that is left out, while the work goes on. It may be empty.
using Warn = std::function<void(std::string_view)>;

/// A recording or a scenario's machine.json, plain or gzip. Errors, also those of later reads, name the file.
[[nodiscard]] std::unique_ptr<Source> open_replay(const std::filesystem::path& path, const Warn& warn = {});

/// The same, but null if the file does not start with JSON at all.
[[nodiscard]] std::unique_ptr<Source> try_open_replay(const std::filesystem::path& path, const Warn& warn = {});

} // namespace ioreport
