#pragma once

#include "cli/common/command.h"

#include <string>
#include <vector>

// Each command is made by one function, in a file of its own.
namespace ioreport::commands {

using uncache::cli::Command;

/// The options that every command accepts. They are parsed after the commands are made, so keep a reference.
struct GlobalOptions {
  std::string replay;                 ///< a recording or a scenario's machine.json; empty for the live machine
  std::vector<std::string> arguments; ///< the whole command line, as it was given
};

Command powermetrics_command();
Command verify_scenarios_command();
Command verify_live_command(const GlobalOptions& global);
Command verify_capture_command();
Command verify_vectors_command();
Command verify_binary_command();
Command channels_command(const GlobalOptions& global);
Command sample_command(const GlobalOptions& global);
Command top_command(const GlobalOptions& global);
Command record_command(const GlobalOptions& global);
Command report_command(const GlobalOptions& global);

} // namespace ioreport::commands
