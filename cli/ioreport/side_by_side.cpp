#include "cli/ioreport/side_by_side.h"

#include "cli/ioreport/process/child.h"
#include "cli/ioreport/process/signal_queue.h"
#include "ioreport_re/recording/recorder.h"
#include "support/error.h"

#include <cstring>
#include <thread>
#include <unistd.h>
#include <vector>

namespace ioreport::commands {
namespace {

using namespace std::chrono_literals;
using process::SignalQueue;
using uncache::Error;

/// Short, because the tolerance grows with the intervals that the ends of Apple's windows cut.
constexpr auto our_interval = 100ms;

std::vector<std::string> command_line(const SideBySide& plan) {
  // The shell only redirects, and then becomes the program.
  return {"/bin/sh",
          "-c",
          R"(output=$1; shift; exec "$@" >"$output")",
          "ioreport",
          plan.output.string(),
          plan.program,
          "-s",
          "cpu_power,gpu_power",
          "-f",
          "plist",
          "-i",
          std::to_string(plan.interval_ms),
          "-n",
          std::to_string(plan.reports)};
}

/// A child that does not outlive its owner.
class EndedChild : public process::Child {
public:
  using Child::Child;
  ~EndedChild() {
    pass_on(SIGTERM);
    for (auto left = 1000ms; left > 0ms && !status(); left -= 10ms)
      std::this_thread::sleep_for(10ms);
    pass_on(SIGKILL);
  }
};

void require_success(const std::string& program, int status) {
  constexpr int not_found = 127; // the shell's
  constexpr int by_signal = 128;
  if (status == not_found)
    throw Error("{} was not found; name it with --powermetrics PATH", program);
  if (status > by_signal)
    throw Error("{} died from signal {} ({})", program, status - by_signal, ::strsignal(status - by_signal));
  if (status != 0)
    throw Error("{} ended with status {}{}", program, status, ::geteuid() != 0 ? "; it needs sudo" : "");
}

} // namespace

void run_side_by_side(const SideBySide& plan, Source& source) {
  SignalQueue signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD};
  Recorder recorder(plan.recording, source.machine());
  Snapshot snapshot;
  const auto sample = [&] { // a replay is copied whole
    while (source.read(snapshot)) {
      recorder.append(snapshot);
      if (source.is_live())
        break;
    }
  };

  sample();
  EndedChild child(command_line(plan));
  const auto allowed = std::chrono::milliseconds(2 * plan.reports * plan.interval_ms) + 5s;
  const auto deadline = SignalQueue::Clock::now() + allowed;
  while (!child.status()) {
    if (SignalQueue::Clock::now() > deadline)
      throw Error("{} had not ended after {} seconds, and was stopped", plan.program, allowed / 1s);
    if (const int signal = signals.wait(SignalQueue::Clock::now() + our_interval).signal;
        signal != 0 && signal != SIGCHLD)
      throw Error("the run was interrupted");
    sample();
  }
  sample();
  recorder.finish();
  require_success(plan.program, *child.status());
}

} // namespace ioreport::commands
