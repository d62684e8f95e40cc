#include "cli/ioreport/check_table.h"
#include "cli/ioreport/commands.h"
#include "ioreport_re/comparison/scenarios.h"

#include <memory>

namespace ioreport::commands {
namespace {

struct ScenarioOptions {
  std::string folder;
  bool json = false;
};

} // namespace

Command verify_scenarios_command() {
  const auto options = std::make_shared<ScenarioOptions>();
  return {.name = "scenarios",
          .summary = "Check the drop-in against recorded output of Apple's powermetrics",
          .examples = {"ioreport verify scenarios build/release/samples/scenarios"},
          .options = {{.names = "DIR",
                       .value = &options->folder,
                       .help = "A folder of scenarios, or one scenario",
                       .required = true},
                      {.names = "--json", .value = &options->json, .help = "One JSON object per scenario"}},
          .run = [options] { return print_checks(comparison::check_scenarios(options->folder), options->json); }};
}

} // namespace ioreport::commands
