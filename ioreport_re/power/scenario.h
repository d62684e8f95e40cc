#pragma once

#include "ioreport_re/power/source.h"

#include <filesystem>
#include <memory>
#include <string_view>

namespace ioreport {

/// The simulated machine of a scenario's machine.json. Errors name the file.
[[nodiscard]] std::unique_ptr<Source> open_scenario(const std::filesystem::path& path);

/// The same from the file's text.
[[nodiscard]] std::unique_ptr<Source> parse_scenario(std::string_view json);

} // namespace ioreport
