#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/display/rows.h"
#include "cli/ioreport/display/sample_text.h"
#include "cli/ioreport/process/signal_queue.h"
#include "cli/ioreport/sampler.h"

#include <utility>

namespace ioreport::commands {
namespace {

using uncache::cli::print;

struct SampleOptions {
  Pace pace;
  std::vector<std::string> channels;
  bool cores = false;
  bool json = false;
  bool csv = false;
};

class Printer {
public:
  Printer(const SampleOptions& options, const Sampler& sampler) : options_(options), sampler_(sampler) {
    if (!options.channels.empty())
      raw_.emplace(sampler.machine(), options.channels);
  }

  void print_interval(const Figures& figures) {
    const std::int32_t utc_offset = sampler_.machine().utc_offset_s;
    if (!options_.json && !options_.csv)
      print(raw_ ? display::raw_text(figures, utc_offset, raw_->rows(sampler_.interval()))
                 : display::figures_text(figures, utc_offset, options_.cores));
    else if (raw_)
      for (const display::RawRow& raw : raw_->rows(sampler_.interval()))
        print_row(display::raw_row(figures, raw));
    else
      print_row(display::figures_row(figures, options_.cores));
  }

private:
  void print_row(const display::Row& row) {
    if (options_.csv && !std::exchange(has_heading_, true))
      print(display::csv_heading(row));
    print(options_.csv ? display::csv_line(row) : display::json_line(row));
  }

  const SampleOptions& options_;
  const Sampler& sampler_;
  std::optional<display::RawChannels> raw_;
  bool has_heading_ = false;
};

int sample(const SampleOptions& options, const std::string& replay) {
  if (options.json && options.csv)
    throw uncache::cli::UsageError("give --json or --csv, not both");
  Sampler sampler(open_source(replay, source_options(options.channels)), replay, options.pace);
  Printer printer(options, sampler);
  if (options.channels.empty())
    for (const std::string& note : sampler.model().notes())
      uncache::cli::report(note);

  std::optional<process::SignalQueue> signals; // so that an interrupt is a live run's normal end
  if (sampler.is_live())
    signals.emplace({SIGINT, SIGTERM, SIGHUP});
  while (!sampler.has_reached_count() && (!signals || signals->wait(sampler.due()).signal == 0)) {
    const std::optional<Figures> figures = sampler.next();
    if (!figures)
      break;
    printer.print_interval(*figures);
    if (sampler.is_live())
      uncache::cli::flush_output();
  }
  return 0;
}

} // namespace

Command sample_command(const GlobalOptions& global) {
  const auto options = std::make_shared<SampleOptions>();
  Command command{
      .name = "sample",
      .summary = "Print power, load, frequency and temperature for each interval",
      .examples = {"ioreport sample -n 1", "ioreport sample --csv -i 250 > power.csv",
                   "ioreport sample --channel 'GPU Stats/GPUPH' --channel 'PCIe*' --json"},
      .options = {{.names = "-c,--channel",
                   .value = &options->channels,
                   .help = "Print the raw channels that match a name, a group or group/name instead; may be repeated",
                   .value_name = "PATTERN"},
                  {.names = "--cores", .value = &options->cores, .help = "Add each CPU core"},
                  {.names = "--json", .value = &options->json, .help = "Print JSON Lines"},
                  {.names = "--csv", .value = &options->csv, .help = "Print CSV"}},
      .run = [options, &global] { return sample(*options, global.replay); }};
  command.options.insert_range(command.options.begin(), options->pace.options());
  return command;
}

} // namespace ioreport::commands
