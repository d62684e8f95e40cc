#include "cli/common/console.h"
#include "cli/ioreport/check_table.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/side_by_side.h"
#include "ioreport_re/comparison/capture_check.h"
#include "ioreport_re/comparison/library_check.h"
#include "ioreport_re/live/open.h"
#include "support/error.h"

#include <cstdlib>
#include <memory>
#include <unistd.h>

// verify capture, and verify live, which makes the two files that verify capture compares.
namespace ioreport::commands {
namespace {

namespace fs = std::filesystem;
using comparison::Check;
using uncache::cli::report;

struct CaptureOptions {
  std::string output;
  std::string recording;
  bool json = false;
};

struct LiveOptions {
  std::string program;
  std::string save;
  std::uint64_t reports = 12;
  // Not a whole second, so that the reports' whole-second stamps show where they lie to a tenth of one.
  std::uint64_t interval_ms = 900;
  bool json = false;
};

std::vector<Check> compare_files(const fs::path& output, const fs::path& recording) {
  powermetrics::Capture capture(output);
  comparison::CaptureComparison result = comparison::compare_capture(capture, *open_replay(recording, report));
  report(std::format("compared {} {} over {:.1f} s, lined up to within {:.2f} s", result.reports,
                     result.reports == 1 ? "report" : "reports", result.seconds, result.offset));
  return std::move(result.checks);
}

/// The folder that --save names, or else a private one that is deleted with the object.
class WorkFolder {
public:
  explicit WorkFolder(const std::string& kept) : path_(kept), is_temporary_(kept.empty()) {
    if (is_temporary_) {
      path_ = (fs::temp_directory_path() / "ioreport-XXXXXX").string();
      if (::mkdtemp(path_.data()) == nullptr)
        throw uncache::system_error("create", path_);
    } else if (!fs::create_directories(path_) && !fs::is_empty(path_)) {
      throw uncache::Error("{} is not empty; name a new folder for --save", path_);
    }
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    if (std::error_code ignored; is_temporary_)
      fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path operator/(std::string_view name) const { return fs::absolute(path_) / name; }

private:
  std::string path_;
  bool is_temporary_;
};

/// By its full path if it is there, since the first on the PATH may be this very program.
std::string apples_program() {
  constexpr const char* installed = "/usr/bin/powermetrics";
  return fs::exists(installed) ? installed : "powermetrics";
}

std::vector<Check> compare_live(const LiveOptions& options, Source& source) {
  const WorkFolder folder(options.save);
  const SideBySide plan{.program = options.program.empty() ? apples_program() : options.program,
                        .reports = options.reports,
                        .interval_ms = options.interval_ms,
                        .output = folder / "powermetrics.plist",
                        .recording = folder / "recording.jsonl.gz"};
  report(std::format("sampling beside {} for about {} s", plan.program, plan.reports * plan.interval_ms / 1000 + 1));
  if (!options.save.empty())
    report(std::format("saving both sides in {}", options.save));
  try {
    run_side_by_side(plan, source);
    return compare_files(plan.output, plan.recording);
  } catch (const uncache::Error& error) {
    return {{"powermetrics", Check::Verdict::failed, error.what()}};
  }
}

int verify_live(const GlobalOptions& global, const LiveOptions& options) {
  constexpr std::uint64_t most = 100'000;
  if (options.reports == 0 || options.reports > most || options.interval_ms == 0 || options.interval_ms > most)
    throw uncache::cli::UsageError(std::format("--count and --interval must be from 1 to {}", most));
  const std::unique_ptr<Source> source = open_source(global.replay, {.warn = report});
  std::vector<Check> checks = compare_live(options, *source);
  if (source->is_live())
    checks.append_range(comparison::compare_with_system_library());
  else
    checks.push_back({"libIOReport", Check::Verdict::skipped, "a replay does not pass through it"});
  return print_checks(checks, options.json);
}

constexpr const char* json_help = "One JSON object per check";

} // namespace

Command verify_capture_command() {
  const auto options = std::make_shared<CaptureOptions>();
  return {.name = "capture",
          .summary = "Compare saved output of Apple's powermetrics with a recording of the same time",
          .examples = {"ioreport verify capture powermetrics.txt recording.jsonl.gz"},
          .options = {{.names = "OUTPUT",
                       .value = &options->output,
                       .help = "What powermetrics wrote, as text or plist",
                       .required = true},
                      {.names = "RECORDING",
                       .value = &options->recording,
                       .help = "A recording, or a scenario's machine.json",
                       .required = true},
                      {.names = "--json", .value = &options->json, .help = json_help}},
          .run = [options] { return print_checks(compare_files(options->output, options->recording), options->json); }};
}

Command verify_live_command(const GlobalOptions& global) {
  const auto options = std::make_shared<LiveOptions>();
  return {.name = "live",
          .summary = "Sample beside Apple's powermetrics and libIOReport, and compare",
          .examples = {"sudo ioreport verify live", "sudo ioreport verify live -n 60 --save bug-report"},
          .options = {{.names = "-n,--count",
                       .value = &options->reports,
                       .help = "How many reports to take (default: 12)",
                       .value_name = "N"},
                      {.names = "-i,--interval",
                       .value = &options->interval_ms,
                       .help = "Milliseconds between them (default: 900)",
                       .value_name = "MS"},
                      {.names = "--save",
                       .value = &options->save,
                       .help = "Keep Apple's output and our recording in this new folder",
                       .value_name = "DIR"},
                      {.names = "--powermetrics",
                       .value = &options->program,
                       .help = "The program to run (default: /usr/bin/powermetrics)",
                       .value_name = "PATH"},
                      {.names = "--json", .value = &options->json, .help = json_help}},
          .run = [&global, options] { return verify_live(global, *options); }};
}

} // namespace ioreport::commands
