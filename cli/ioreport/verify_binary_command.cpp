#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/tally.h"
#include "ioreport_re/binary/verify_binary.h"
#include "support/error.h"
#include "support/escape.h"
#include "support/output_file.h"

#include <array>
#include <format>
#include <memory>
#include <utility>

namespace ioreport::commands {
namespace {

using binary::FunctionResult;
using uncache::for_terminal;
using Verdict = FunctionResult::Verdict;

constexpr auto verdict_names = std::to_array<std::string_view>({"agrees", "differs", "not run"});

struct CommandOptions {
  binary::BinaryOptions binary;
  std::string save;
  bool json = false;
};

std::string summary_of(const FunctionResult& result) {
  const std::size_t tried = result.agreeing + result.differing + result.not_run;
  switch (result.verdict()) {
  case Verdict::agrees:
    return std::format("on {} cases", tried);
  case Verdict::differs:
    return std::format("on {} of {} cases", result.differing, tried);
  default:
    return result.agreeing == 0 ? result.reason
                                : std::format("on {} of {} cases: {}", result.not_run, tried, result.reason);
  }
}

std::string as_text(const FunctionResult& result) {
  std::string text = std::format("{:34} {:8} {}\n", for_terminal(result.function),
                                 verdict_names[std::to_underlying(result.verdict())], for_terminal(summary_of(result)));
  if (result.verdict() == Verdict::differs)
    text +=
        std::format("    {}\n    smallest input: {}\n", for_terminal(result.difference), for_terminal(result.input));
  return text;
}

std::string as_json(const FunctionResult& result) {
  const auto or_null = [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); };
  std::string text;
  uncache::cli::JsonRow(text)
      .field("function", result.function)
      .field("verdict", verdict_names[std::to_underlying(result.verdict())])
      .field("agreeing", result.agreeing)
      .field("differing", result.differing)
      .field("skipped", result.skipped)
      .field("not_run", result.not_run)
      .field("reason", or_null(result.reason))
      .field("difference", or_null(result.difference))
      .field("input", or_null(result.input))
      .end();
  return text;
}

int run(const CommandOptions& options) {
  Tally tally;
  std::array<std::size_t, verdict_names.size()> verdicts{};
  binary::BinaryObserver observer{.on_function = [&](const FunctionResult& result) {
    uncache::cli::print(options.json ? as_json(result) : as_text(result));
    uncache::cli::flush_output();
    ++verdicts[std::to_underlying(result.verdict())];
    tally.passed += result.agreeing;
    tally.failed += result.differing;
    tally.skipped += result.skipped + result.not_run;
  }};
  std::optional<uncache::OutputFile> saved;
  if (!options.save.empty()) {
    if (std::filesystem::exists(options.save))
      throw uncache::Error("{} exists already; choose another name for --save", options.save);
    saved.emplace(options.save);
    observer.on_vector = [&](std::string_view line) { saved->append(std::format("{}\n", line)); };
  }
  binary::verify_binary(options.binary, observer);
  if (saved)
    saved->commit();
  if (!options.json)
    uncache::cli::print(
        std::format("Functions: {} agree, {} differ, {} not run\n", verdicts[0], verdicts[1], verdicts[2]));
  const int status = conclude(tally, options.json);
  return verdicts[std::to_underlying(Verdict::agrees)] == 0 ? 1 : status;
}

} // namespace

Command verify_binary_command() {
  const auto options = std::make_shared<CommandOptions>();
  return {.name = "binary",
          .summary = "Run a libIOReport's own machine code beside ours, in an emulator",
          .examples = {"uncache extract libIOReport -o out", "ioreport verify binary out/usr/lib/libIOReport.dylib"},
          .options = {{.names = "DYLIB",
                       .value = &options->binary.dylib,
                       .help = "An arm64 or arm64e libIOReport.dylib",
                       .required = true},
                      {.names = "--names",
                       .value = &options->binary.names,
                       .help = "Lines of ADDRESS SYMBOL, for a file whose calls still lead into its cache",
                       .value_name = "FILE"},
                      {.names = "--cases",
                       .value = &options->binary.cases,
                       .help = std::format("Inputs per function (default {})", options->binary.cases),
                       .value_name = "N"},
                      {.names = "--seed",
                       .value = &options->binary.seed,
                       .help = std::format("Chooses the inputs (default {})", options->binary.seed),
                       .value_name = "N"},
                      {.names = "--save",
                       .value = &options->save,
                       .help = "Write the calls and the library's answers to a new .jsonl file, for verify vectors",
                       .value_name = "FILE"},
                      {.names = "--json", .value = &options->json, .help = "One JSON object per function"}},
          .run = [options] { return run(*options); }};
}

} // namespace ioreport::commands
