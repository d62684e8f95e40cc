#pragma once

#include "cli/common/command.h"

#include <string>
#include <vector>

namespace uncache::cli {

/// `-[NSObject init]` starts like an option. If such a name is among the positional arguments, this moves them all
/// behind `--`.
void accept_method_names(const Command& program, std::vector<std::string>& arguments);

} // namespace uncache::cli
