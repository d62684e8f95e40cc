#include "bench/ioreport/memory_hub.h"
#include "bench/ioreport/simulated_mac.h"
#include "cli/common/command.h"
#include "cli/common/console.h"
#include "cli/common/program.h"
#include "cli/ioreport/display/report_page.h"
#include "ioreport_re/live/channel_group.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/recording/recorder.h"
#include "ioreport_re/recording/replay.h"

#include <array>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <format>
#include <ranges>
#include <sys/resource.h>

namespace ioreport::bench {
namespace {

constexpr std::size_t channels = 500;
constexpr int hour = 3600;
constexpr int day = 24 * hour;

/// Processor time, which other programs on the machine disturb less than they do the clock's.
double seconds_taken(auto work) {
  const auto now = [] {
    timespec time{};
    ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  const double start = now();
  work();
  return now() - start;
}

double peak_megabytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<double>(usage.ru_maxrss) / 1e6;
#else
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
#endif
}

void show(std::string_view what, double value, std::string_view unit, std::string_view target = "") {
  uncache::cli::print(std::format("{:<56}{:>9.1f} {:<4}{}\n", what, value, unit, target));
  uncache::cli::flush_output();
}

/// Samples a day as a live source does, from the kernel's buffer to the figures, and records it.
void sample_a_day(const std::filesystem::path& path) {
  SimulatedMac mac(channels);
  MemoryHub kernel(mac.now());
  Machine sampled;
  live::ChannelGroup group(
      kernel, mac.machine().channels | std::views::transform(&MachineChannel::channel) | std::ranges::to<std::vector>(),
      sampled);
  const Model model(mac.machine(), mac.now());
  Recorder recorder(path, mac.machine());
  recorder.append(mac.now());

  Snapshot before = mac.now();
  Snapshot after;
  double sampling = 0;
  double recording = 0;
  double first_hour_megabytes = 0;
  for (int second = 1; second <= day; ++second) {
    mac.advance();
    sampling += seconds_taken([&] {
      after = mac.now(); // costs as much as the live source's clearing of its snapshot
      group.read(after.elements);
      std::ignore = model.measure(before, after);
    });
    recording += seconds_taken([&] { recorder.append(after); });
    before = after;
    if (second == hour)
      first_hour_megabytes = peak_megabytes();
  }
  recorder.finish();
  show(std::format("sample {} channels ({} elements) and compute figures", channels, sampled.element_count()),
       sampling / day * 1e6, "us", "target: under 50");
  show("encode, compress and write one sample", recording / day * 1e6, "us");
  show("peak memory after an hour's samples", first_hour_megabytes, "MB");
  show("peak memory after a day's", peak_megabytes(), "MB", "target: the same");
  show("the day's recording", static_cast<double>(std::filesystem::file_size(path)) / 1e6, "MB");
}

void report_the_day(const std::filesystem::path& path) {
  const auto start = std::chrono::steady_clock::now();
  const double processor_seconds = seconds_taken([&] {
    const std::unique_ptr<Source> source = open_replay(path);
    std::array<Snapshot, 2> pair;
    source->read(pair[0]);
    const Model model(source->machine(), pair[0]);
    display::Report report;
    for (std::size_t next = 1; source->read(pair[next]); next = 1 - next)
      report.summary.add(model.measure(pair[1 - next], pair[next]));
    std::ignore = display::report_page(report);
  });
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  show("report the day as a page", elapsed.count(), "s", "target: under 5");
  show("the same in processor time, on two threads", processor_seconds, "s");
  show("peak memory after that", peak_megabytes(), "MB");
}

void write_demo(const std::filesystem::path& path) {
  SimulatedMac mac;
  Recorder recorder(path, mac.machine());
  for (int second = 0; second < 120; ++second, mac.advance())
    recorder.append(mac.now());
  recorder.finish();
}

} // namespace
} // namespace ioreport::bench

int main(int argc, char** argv) {
  using namespace uncache::cli;
  using namespace ioreport::bench;
  return run_program("ioreport_bench", [&] {
    std::string file;
    bool demo = false;
    const Command program{
        .name = "ioreport_bench",
        .summary = "Measure the cost of sampling, recording and reporting a simulated day",
        .examples = {"ioreport_bench day.jsonl.gz", "ioreport_bench --demo samples/recordings/demo.jsonl.gz"},
        .options = {{.names = "FILE", .value = &file, .help = "The recording to make, which is kept", .required = true},
                    {.names = "--demo", .value = &demo, .help = "Measure nothing, and make the two-minute sample"}},
        .run = [&] {
          if (demo) {
            write_demo(file);
          } else {
            sample_a_day(file);
            report_the_day(file);
          }
          return 0;
        }};
    return dispatch(program, std::vector<std::string>(argv + 1, argv + argc));
  });
}
