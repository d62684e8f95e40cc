#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ioreport::commands {

/// Runs the drop-in if the program was called by the name powermetrics, or that is its command, and returns the exit
/// status. Its command line follows Apple's rules, so it does not pass through the parser of the other commands.
[[nodiscard]] std::optional<int> run_if_powermetrics(std::string_view program, std::span<const std::string> arguments);

} // namespace ioreport::commands
