#include "cli/common/program.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/powermetrics_command.h"

#include <string>
#include <vector>

namespace ioreport::commands {
namespace {

Command verify_command(const GlobalOptions& global) {
  Command verify{.name = "verify",
                 .summary = "Check this program against Apple's own code and output",
                 .examples = {"ioreport verify binary out/usr/lib/libIOReport.dylib", "sudo ioreport verify live"}};
  verify.commands.push_back(verify_vectors_command());
  verify.commands.push_back(verify_binary_command());
  verify.commands.push_back(verify_scenarios_command());
  verify.commands.push_back(verify_live_command(global));
  verify.commands.push_back(verify_capture_command());
  return verify;
}

Command program_command(GlobalOptions& global) {
  Command program{.name = "ioreport",
                  .summary = "Power, frequency and temperature of Apple silicon, without sudo",
                  .examples = {"ioreport sample", "ioreport record -o build.jsonl.gz -- make",
                               "ioreport --replay build.jsonl.gz top"},
                  .options = {{.names = "--replay",
                               .value = &global.replay,
                               .help = "Read a recording, or a scenario's machine.json, instead of this machine",
                               .value_name = "FILE",
                               .environment = "IOREPORT_REPLAY"}}};
  program.commands.push_back(channels_command(global));
  program.commands.push_back(sample_command(global));
  program.commands.push_back(top_command(global));
  program.commands.push_back(record_command(global));
  program.commands.push_back(report_command(global));
  program.commands.push_back(powermetrics_command());
  program.commands.push_back(verify_command(global));
  return program;
}

} // namespace
} // namespace ioreport::commands

int main(int argc, char** argv) {
  return uncache::cli::run_program("ioreport", [&] {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (const auto status = ioreport::commands::run_if_powermetrics(argv[0], arguments))
      return *status;
    ioreport::commands::GlobalOptions global{.arguments = arguments};
    return uncache::cli::dispatch(ioreport::commands::program_command(global), arguments);
  });
}
