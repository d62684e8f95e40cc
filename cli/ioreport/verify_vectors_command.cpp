#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/tally.h"
#include "ioreport_re/vectors/verify_vectors.h"
#include "support/escape.h"

#include <format>
#include <memory>

namespace ioreport::commands {
namespace {

using uncache::cli::JsonRow;

struct VectorOptions {
  std::string path;
  bool json = false;
};

std::string as_text(const vectors::VectorResults& results) {
  std::string text;
  for (const auto& [place, id, function, difference] : results.failures)
    text += uncache::for_terminal(std::format("FAILED {} {} ({}): {}", id, function, place, difference)) + '\n';
  if (!results.skipped.empty())
    text += "Skipped, by rule:\n";
  for (const auto& [rule, count] : results.skipped)
    text += std::format("{:6}  {:22}  {}\n", count, rule->name, rule->reason);
  return text;
}

std::string as_json(const vectors::VectorResults& results) {
  std::string text;
  for (const auto& [place, id, function, difference] : results.failures)
    JsonRow(text)
        .field("id", id)
        .field("function", function)
        .field("place", place)
        .field("difference", difference)
        .end();
  for (const auto& [rule, count] : results.skipped)
    JsonRow(text).field("rule", rule->name).field("reason", rule->reason).field("skipped", count).end();
  return text;
}

int run(const VectorOptions& options) {
  const vectors::VectorResults results = vectors::verify_vectors(options.path);
  uncache::cli::print(options.json ? as_json(results) : as_text(results));
  Tally tally{.passed = results.passed, .failed = results.failures.size()};
  for (const auto& [rule, count] : results.skipped)
    tally.skipped += count;
  return conclude(tally, options.json);
}

} // namespace

Command verify_vectors_command() {
  const auto options = std::make_shared<VectorOptions>();
  return {.name = "vectors",
          .summary = "Check the library against recorded calls to Apple's libIOReport",
          .examples = {"ioreport verify vectors build/release/samples/vectors"},
          .options = {{.names = "DIR",
                       .value = &options->path,
                       .help = "A folder of .jsonl or .jsonl.gz files, or one such file",
                       .required = true},
                      {.names = "--json", .value = &options->json, .help = "One JSON object per failure and per rule"}},
          .run = [options] { return run(*options); }};
}

} // namespace ioreport::commands
