#pragma once

#include "cli/common/command.h"

#include <string>
#include <string_view>

namespace uncache::cli {

/// A script that completes a program's commands, options and choices, and otherwise file names.
/// `shell` is "bash", "zsh" or "fish".
[[nodiscard]] std::string completions(const Command& program, std::string_view shell);

} // namespace uncache::cli
