#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/display/report_page.h"
#include "cli/ioreport/display/rows.h"
#include "cli/ioreport/sampler.h"
#include "ioreport_re/powermetrics/capture.h"
#include "support/error.h"

#include <filesystem>

namespace ioreport::commands {
namespace {

using uncache::cli::print;
using uncache::cli::UsageError;

struct ReportOptions {
  std::string file;
  bool json = false;
  bool html = false;
};

display::Report summarise_replay(std::unique_ptr<Source> source, const std::string& file) {
  Sampler sampler(std::move(source), file);
  display::Report report = sampler.empty_report();
  while (const std::optional<Figures> figures = sampler.next())
    report.summary.add(*figures);
  return report;
}

display::Report summarise_capture(const std::string& file) {
  // Finding out that it is no recording has used up the first lines of a pipe.
  if (!std::filesystem::is_regular_file(file))
    throw uncache::Error("{} is no recording; save the output of powermetrics to a file first", file);
  powermetrics::Capture capture(file);
  display::Report report{.title = display::machine_title(capture.machine()),
                         .utc_offset_s = capture.machine().utc_offset_s};
  while (const std::optional<Figures> figures = capture.next())
    report.summary.add(*figures);
  return report;
}

display::Report summarise(const std::string& file) {
  std::unique_ptr<Source> source = try_open_replay(file, uncache::cli::report);
  return source ? summarise_replay(std::move(source), file) : summarise_capture(file);
}

int report(const ReportOptions& options, const std::string& replay) {
  const std::string& file = options.file.empty() ? replay : options.file;
  if (file.empty())
    throw UsageError("name the FILE to report on");
  if (options.json && options.html)
    throw UsageError("give --json or --html, not both");
  const display::Report summarised = summarise(file);
  if (!(summarised.summary.seconds() > 0))
    throw uncache::Error("{} covers no time: a report needs two samples", file);

  if (options.json)
    for (const display::Row& row : display::report_rows(summarised))
      print(display::json_line(row));
  else
    print(options.html ? display::report_page(summarised) : display::report_text(summarised));
  return 0;
}

} // namespace

Command report_command(const GlobalOptions& global) {
  const auto options = std::make_shared<ReportOptions>();
  return {
      .name = "report",
      .summary = "Summarise a recording, or saved output of Apple's powermetrics",
      .examples = {"ioreport report build.jsonl.gz", "ioreport report build.jsonl.gz --html > build.html"},
      .options = {{.names = "FILE", .value = &options->file, .help = "The file; by default that of --replay"},
                  {.names = "--json", .value = &options->json, .help = "Print JSON Lines"},
                  {.names = "--html", .value = &options->html, .help = "Print one self-contained page with charts"}},
      .run = [options, &global] { return report(*options, global.replay); }};
}

} // namespace ioreport::commands
