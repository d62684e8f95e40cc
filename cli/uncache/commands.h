#pragma once

#include "cli/common/command.h"
#include "cli/uncache/inputs.h"

// One file each. `inputs` outlives the command, and is filled in before it runs.
namespace uncache::cli {

Command info_command(Inputs& inputs);
Command list_command(Inputs& inputs);
Command extract_command(Inputs& inputs);
Command check_command(Inputs& inputs);
Command disass_command(Inputs& inputs);
Command xref_command(Inputs& inputs);
Command callgraph_command(Inputs& inputs);
Command logs_command(Inputs& inputs);
Command lookup_command(Inputs& inputs);
Command symbols_command(Inputs& inputs);
Command strings_command(Inputs& inputs);
Command objc_command(Inputs& inputs);
Command diff_command(Inputs& inputs);

} // namespace uncache::cli
