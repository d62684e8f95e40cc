#pragma once

#include "cli/common/command.h"

#include <string>
#include <string_view>

namespace uncache::cli {

/// One page of section 1, in the man macros, for a program and all of its commands.
[[nodiscard]] std::string man_page(const Command& program, std::string_view version);

} // namespace uncache::cli
