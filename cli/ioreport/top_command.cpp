#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/display/dashboard.h"
#include "cli/ioreport/process/full_screen.h"
#include "cli/ioreport/process/signal_queue.h"
#include "cli/ioreport/sampler.h"

#include <algorithm>
#include <format>
#include <thread>

namespace ioreport::commands {
namespace {

using namespace std::chrono_literals;
using Clock = Sampler::Clock;
using process::FullScreen;

struct TopOptions {
  Pace pace;
  double speed = 1;
  bool once = false;
};

/// The dashboard on the whole terminal, until a key or a signal ends it.
class Viewer {
public:
  Viewer(Sampler& sampler, display::Dashboard& dashboard, const std::vector<std::string>& notes, double speed)
      : sampler_(sampler), dashboard_(dashboard), notes_(notes), speed_(speed),
        due_(sampler.is_live() ? sampler.due() : Clock::now()) {}

  void run() {
    do
      draw();
    while (!sampler_.has_reached_count() &&
           handle(signals_.wait(paused_ || ended_ ? Clock::now() + 1h : due_, screen_.keyboard())));
  }

private:
  /// Returns whether to go on.
  bool handle(process::SignalQueue::Event event) {
    if (event.input)
      return press(screen_.read_key().value_or('q'));
    if (event.signal == SIGWINCH)
      screen_.forget_contents();
    else if (event.signal == SIGTSTP)
      screen_.suspend();
    else if (event.signal != 0)
      return false;
    else if (!paused_ && !ended_)
      advance();
    return true;
  }

  bool press(char key) {
    constexpr char control_d = 4;
    if (key == ' ')
      paused_ = !paused_;
    if (key == '+' || key == '=' || key == '-')
      speed_ = std::clamp(key == '-' ? speed_ / 2 : speed_ * 2, 1.0 / 16, 1e6);
    return key != 'q' && key != 'Q' && key != control_d;
  }

  void advance() {
    std::optional<Figures> figures = sampler_.next();
    ended_ = !figures;
    if (ended_)
      return;
    const std::chrono::duration<double> shown_for(std::min(figures->seconds / speed_, 5.0));
    due_ = sampler_.is_live() ? sampler_.due() : Clock::now() + std::chrono::duration_cast<Clock::duration>(shown_for);
    dashboard_.add(*std::move(figures));
  }

  void draw() {
    std::string status = std::format("q quit · space {}", paused_ ? "resume" : "pause");
    if (ended_)
      status = "q quit · end of the recording";
    else if (!sampler_.is_live())
      status += std::format(" · +/- replay speed {:g}×", speed_);
    const auto [columns, rows] = FullScreen::size();
    screen_.show(dashboard_.draw(columns, rows, status, notes_.empty() ? "" : notes_.back())
                     .lines(uncache::cli::output_has_colour()));
  }

  Sampler& sampler_;
  display::Dashboard& dashboard_;
  const std::vector<std::string>& notes_;
  double speed_;
  Clock::time_point due_;
  bool paused_ = false;
  bool ended_ = false;
  // Signals are caught from before the terminal is changed until after it is restored.
  process::SignalQueue signals_{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH};
  FullScreen screen_;
};

void print_last_frame(Sampler& sampler, display::Dashboard& dashboard) {
  while (!sampler.has_reached_count()) {
    if (sampler.is_live())
      std::this_thread::sleep_until(sampler.due());
    std::optional<Figures> figures = sampler.next();
    if (!figures)
      break;
    dashboard.add(*std::move(figures));
  }
  const auto [columns, rows] = uncache::cli::output_is_terminal() ? FullScreen::size() : FullScreen::Size{120, 34};
  std::vector<std::string> lines =
      dashboard.draw(std::min(columns, 160), std::min(rows, 36), "", "").lines(uncache::cli::output_has_colour());
  lines.pop_back(); // the line for keys
  for (const std::string& line : lines)
    uncache::cli::print(line + '\n');
}

int top(TopOptions options, const std::string& replay) {
  if (!(options.speed > 0))
    throw uncache::cli::UsageError("--speed must be above 0");
  const bool interactive = !options.once && uncache::cli::output_is_terminal();
  if (!interactive && replay.empty())
    options.pace.count = options.pace.count.value_or(1);

  std::vector<std::string> notes; // held back, since they would be written across the screen
  SourceOptions wanted = source_options();
  wanted.warn = [&](std::string_view note) { notes.emplace_back(note); };
  Sampler sampler(open_source(replay, wanted), replay, options.pace);
  notes.insert_range(notes.begin(), sampler.model().notes());
  display::Dashboard dashboard(sampler.machine(), sampler.model().measure(sampler.latest()));
  if (interactive)
    Viewer(sampler, dashboard, notes, options.speed).run();
  else
    print_last_frame(sampler, dashboard);
  std::ranges::for_each(notes, uncache::cli::report);
  return 0;
}

} // namespace

Command top_command(const GlobalOptions& global) {
  const auto options = std::make_shared<TopOptions>();
  Command command{.name = "top",
                  .summary = "Show a dashboard with history graphs",
                  .examples = {"ioreport top", "ioreport top --replay build.jsonl.gz --speed 10"},
                  .options = {{.names = "--speed",
                               .value = &options->speed,
                               .help = "Replay this many times faster",
                               .value_name = "FACTOR"},
                              {.names = "--once",
                               .value = &options->once,
                               .help = "Print only the last frame, as is done when the output is no terminal"}},
                  .run = [options, &global] { return top(*options, global.replay); }};
  command.options.insert_range(command.options.begin(), options->pace.options());
  return command;
}

} // namespace ioreport::commands
