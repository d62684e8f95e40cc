#include "cli/ioreport/powermetrics_command.h"

#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/process/signal_queue.h"
#include "ioreport_re/live/open.h"
#include "ioreport_re/powermetrics/session.h"
#include "support/descriptor.h"
#include "support/escape.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>

namespace ioreport::commands {
namespace {

using powermetrics::Refusal;
using process::SignalQueue;
using namespace uncache::cli;

constexpr std::string_view name = "powermetrics";

#ifdef SIGINFO
constexpr int sample_now = SIGINFO;
#else
constexpr int sample_now = SIGUSR1;
#endif

/// The file is written in place, because programs such as asitop read it while it grows.
void redirect_output(const std::string& path, const std::string& replay) {
  if (std::error_code absent; std::filesystem::equivalent(path, replay, absent))
    throw Refusal(Refusal::bad_usage, std::format("can't open output file for writing: {} is being replayed", path));
  const uncache::Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666));
  if (file.get() < 0 || ::dup2(file.get(), STDOUT_FILENO) < 0)
    throw Refusal(Refusal::bad_usage,
                  std::format("can't open output file for writing: {}: {}", path, std::strerror(errno)));
}

/// False if a signal asks the program to end.
bool wait_for_sample(SignalQueue& signals, std::chrono::milliseconds interval) {
  const auto deadline = SignalQueue::Clock::now() + interval;
  int signal = 0;
  do
    signal = signals.wait(deadline).signal;
  while (signal == SIGIO); // asks for a flush, which every report has had
  return signal == 0 || signal == sample_now;
}

std::chrono::milliseconds interval_of(const powermetrics::Options& options, const Source& source) {
  using namespace std::chrono;
  constexpr milliseconds for_ever = days(1000); // select on macOS refuses more than 10^8 seconds
  if (!source.is_live())
    return 0ms;
  return options.interval_ms == 0 ? for_ever : std::clamp(milliseconds(options.interval_ms), 0ms, for_ever);
}

void run(const powermetrics::Options& options) {
  SignalQueue signals{SIGINT, SIGTERM, SIGHUP, SIGIO, sample_now};
  const char* environment = std::getenv("IOREPORT_REPLAY");
  const std::string replay = options.replay.value_or(environment != nullptr ? environment : "");
  const std::unique_ptr<Source> source = open_source(replay, {.extras = options.extras(), .warn = report});
  if (options.output_file)
    redirect_output(*options.output_file, replay);
  powermetrics::run(options, *source,
                    {.write =
                         [](std::string_view text) {
                           print(text);
                           flush_output();
                         },
                     .note = [](std::string_view note) { print_to_stderr(uncache::for_terminal(note) + '\n'); },
                     .wait = [&] { return wait_for_sample(signals, interval_of(options, *source)); }});
}

int run_powermetrics(std::span<const std::string> arguments) {
  set_program_name(name);
  try {
    if (const powermetrics::Options options = powermetrics::parse_options(arguments); options.help)
      print(powermetrics::usage());
    else
      run(options);
    return 0;
  } catch (const Refusal& refusal) {
    report(refusal.what());
    if (refusal.with_usage)
      print_to_stderr(powermetrics::usage());
    return refusal.status;
  }
}

} // namespace

std::optional<int> run_if_powermetrics(std::string_view program, std::span<const std::string> arguments) {
  if (std::filesystem::path(program).filename() == name)
    return run_powermetrics(arguments);
  std::size_t command = 0; // only --replay may precede it, and the drop-in takes that too
  while (command < arguments.size() && arguments[command].starts_with("--replay"))
    command += arguments[command].contains('=') ? 1 : 2;
  if (command >= arguments.size() || arguments[command] != name)
    return std::nullopt;
  std::vector<std::string> rest(arguments.begin(), arguments.end());
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(command));
  return run_powermetrics(rest);
}

Command powermetrics_command() {
  return {.name = std::string(name),
          .summary = "Stand in for Apple's powermetrics, with its options and output; see its own --help",
          .examples = {"ioreport powermetrics -s cpu_power,gpu_power -i 1000 -n 5"},
          .own_help = std::string(powermetrics::usage())};
}

} // namespace ioreport::commands
