#include "cli/ioreport/tally.h"

#include "cli/common/console.h"

#include <format>

namespace ioreport::commands {

int conclude(const Tally& tally, bool after_json) {
  const std::string skipped = tally.skipped != 0 ? std::format(", {} skipped", tally.skipped) : "";
  const auto print = after_json ? uncache::cli::print_to_stderr : uncache::cli::print;
  uncache::cli::flush_output();
  print(std::format("{} passed, {} failed{}\n", tally.passed, tally.failed, skipped));
  return tally.failed == 0 && tally.passed != 0 ? 0 : 1;
}

} // namespace ioreport::commands
