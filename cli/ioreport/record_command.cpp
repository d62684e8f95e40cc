#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/display/rows.h"
#include "cli/ioreport/process/child.h"
#include "cli/ioreport/process/signal_queue.h"
#include "cli/ioreport/sampler.h"
#include "ioreport_re/recording/recorder.h"
#include "support/error.h"

#include <algorithm>
#include <filesystem>

namespace ioreport::commands {
namespace {

using namespace std::chrono_literals;
using process::SignalQueue;
using uncache::Error;
using uncache::cli::print;

struct RecordOptions {
  Pace pace;
  std::string output;
  std::vector<std::string> channels;
  std::vector<std::string> command;
  bool all_samplers = false;
  bool force = false;
  bool json = false;
};

/// The words after "--". Without it, the command's options could be taken for ours.
std::vector<std::string> exact_command(const std::vector<std::string>& parsed,
                                       const std::vector<std::string>& arguments) {
  if (parsed.empty())
    return {};
  const auto separator = std::ranges::find(arguments, "--");
  if (arguments.end() - separator < 2 || separator[1] != parsed.front())
    throw uncache::cli::UsageError(std::format("put -- before the command to run: -- {} ...", parsed.front()));
  return {separator + 1, arguments.end()};
}

void check_output(const RecordOptions& options, const std::string& replay) {
  std::error_code absent;
  if (std::filesystem::equivalent(options.output, replay, absent))
    throw Error("{} is the file being replayed; record to another", options.output);
  if (!options.force && std::filesystem::exists(options.output, absent))
    throw Error("{} exists; choose another name, or give --force to replace it", options.output);
}

Sampler open_sampler(const RecordOptions& options, const std::string& replay) {
  SourceOptions wanted = source_options(options.channels);
  Extras& extras = wanted.extras;
  extras.network = extras.disks = extras.interrupts = extras.sfi = options.all_samplers;
  return {open_source(replay, wanted), replay, options.pace};
}

/// Writes each snapshot, and keeps the totals.
class Session {
public:
  Session(Sampler& sampler, const RecordOptions& options)
      : sampler_(sampler), report_(sampler.empty_report()),
        recorder_(options.output, sampler.machine(),
                  options.force ? Recorder::IfExists::replace : Recorder::IfExists::fail) {
    recorder_.append(sampler.latest());
  }

  [[nodiscard]] const display::Report& report() const { return report_; }

  /// Records until the source ends or a signal arrives. A live machine is then sampled once more, up to that moment.
  void run(SignalQueue& signals) {
    for (bool stopped = false; !stopped && !sampler_.has_reached_count();) {
      stopped = signals.wait(sampler_.is_live() ? sampler_.due() : Sampler::Clock::now()).signal != 0;
      if (!step())
        break;
    }
    recorder_.finish();
  }

  /// Records for as long as `child` runs, and returns its status.
  int run_beside(process::Child& child, SignalQueue& signals) {
    for (bool recording = true;;) {
      const int signal = signals.wait(recording ? sampler_.due() : Sampler::Clock::now() + 1h).signal;
      const std::optional<int> status = child.status();
      if (signal != 0 && signal != SIGCHLD)
        child.pass_on(signal);
      if (recording && (signal == 0 || status))
        recording = step_or_give_up();
      if (status) {
        if (!failed_)
          recorder_.finish();
        return *status;
      }
    }
  }

  [[nodiscard]] bool failed() const { return failed_; }

private:
  bool step() {
    const std::optional<Figures> figures = sampler_.next();
    if (figures) {
      recorder_.append(sampler_.latest());
      report_.summary.add(*figures);
    }
    return figures.has_value();
  }

  /// A full disk ends the recording, but not the command.
  bool step_or_give_up() {
    try {
      return step();
    } catch (const Error& error) {
      uncache::cli::report(std::format("{}; the recording ends here", error.what()));
      failed_ = true;
      return false;
    }
  }

  Sampler& sampler_;
  display::Report report_;
  Recorder recorder_;
  bool failed_ = false;
};

int run_command(Session& session, SignalQueue& signals, const RecordOptions& options) {
  std::optional<process::Child> child;
  try {
    child.emplace(options.command);
  } catch (const Error&) {
    if (std::error_code ignored; !options.force) // it is ours, holds nothing, and would block the next attempt
      std::filesystem::remove(options.output, ignored);
    throw;
  }
  return session.run_beside(*child, signals);
}

int record(const RecordOptions& options, const std::string& replay) {
  if (options.pace.count && !options.command.empty())
    throw uncache::cli::UsageError("give --count or a COMMAND, not both");
  check_output(options, replay);
  Sampler sampler = open_sampler(options, replay);
  for (const std::string& pattern : options.channels)
    display::require_channel(sampler.machine(), pattern);

  SignalQueue signals = options.command.empty() ? SignalQueue{SIGINT, SIGTERM, SIGHUP, SIGQUIT}
                                                : SignalQueue{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};
  Session session(sampler, options);
  int status = 0;
  if (options.command.empty()) {
    if (sampler.is_live() && !options.pace.count)
      uncache::cli::report(std::format("recording to {} until Control-C", options.output));
    session.run(signals);
  } else {
    status = run_command(session, signals, options);
  }
  if (session.failed())
    return 1;

  if (options.json)
    for (const display::Row& row : display::report_rows(session.report()))
      print(display::json_line(row));
  else
    print(display::energy_text(session.report().summary));
  return status;
}

} // namespace

Command record_command(const GlobalOptions& global) {
  const auto options = std::make_shared<RecordOptions>();
  Command command{
      .name = "record",
      .summary = "Record raw counters, for as long as a command runs if one is given, and print the energy",
      .examples = {"ioreport record -o build.jsonl.gz -- make -j8", "ioreport record -o hour.jsonl.gz -n 3600"},
      .options = {{.names = "-o,--output",
                   .value = &options->output,
                   .help = "The recording; it is compressed if the name ends in .gz",
                   .value_name = "FILE",
                   .required = true},
                  {.names = "--force", .value = &options->force, .help = "Replace FILE if it exists"},
                  {.names = "-c,--channel",
                   .value = &options->channels,
                   .help = "Also record the channels that match; may be repeated",
                   .value_name = "PATTERN"},
                  {.names = "--all-samplers",
                   .value = &options->all_samplers,
                   .help = "Also record network, disks, interrupts and Selective Forced Idle"},
                  {.names = "--json", .value = &options->json, .help = "Print the totals as JSON Lines"},
                  {.names = "COMMAND", .value = &options->command, .help = "After --, a command and its arguments"}},
      .run = [options, &global] {
        options->command = exact_command(options->command, global.arguments);
        return record(*options, global.replay);
      }};
  command.options.insert_range(command.options.begin() + 1, options->pace.options());
  return command;
}

} // namespace ioreport::commands
