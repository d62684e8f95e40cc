#include "ioreport_re/powermetrics/options.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <getopt.h>
#include <ranges>
#include <set>
#include <strings.h>

namespace ioreport::powermetrics {
namespace {

constexpr std::array<std::string_view, 11> sampler_names = {"tasks",   "battery",    "network",   "disk",
                                                            "devices", "interrupts", "cpu_power", "thermal",
                                                            "sfi",     "gpu_power",  "ane_power"};

/// The codes of the options that have no letter.
enum Code : int {
  initial_usage = 256,
  usage_summary,
  power_limits,
  coalitions,
  sample_time,
  io,
  ipc,
  replay,
  no_effect
};

constexpr auto long_options = std::to_array<option>({
    {"samplers", required_argument, nullptr, 's'},
    {"sample-rate", required_argument, nullptr, 'i'},
    {"sample-interval", required_argument, nullptr, 'i'},
    {"sample-count", required_argument, nullptr, 'n'},
    {"format", required_argument, nullptr, 'f'},
    {"output-file", required_argument, nullptr, 'o'},
    {"buffer-size", required_argument, nullptr, 'b'},
    {"order", required_argument, nullptr, 'r'},
    {"wakeup-cost", required_argument, nullptr, 't'},
    {"poweravg", required_argument, nullptr, 'a'},
    {"unhide-info", required_argument, nullptr, 'U'},
    {"replay", required_argument, nullptr, replay},
    {"help", no_argument, nullptr, 'h'},
    {"show-all", no_argument, nullptr, 'A'},
    {"show-initial-usage", no_argument, nullptr, initial_usage},
    {"show-usage-summary", no_argument, nullptr, usage_summary},
    {"show-plimits", no_argument, nullptr, power_limits},
    {"show-process-coalition", no_argument, nullptr, coalitions},
    {"show-process-coalitions", no_argument, nullptr, coalitions},
    {"show-process-samp-norm", no_argument, nullptr, sample_time},
    {"show-process-io", no_argument, nullptr, io},
    {"show-process-ipc", no_argument, nullptr, ipc},
    {"show-process-amp", no_argument, nullptr, no_effect},
    {"show-process-energy", no_argument, nullptr, no_effect},
    {"show-process-gpu", no_argument, nullptr, no_effect},
    {"show-process-netstats", no_argument, nullptr, no_effect},
    {"show-process-qos", no_argument, nullptr, no_effect},
    {"show-process-qos-tiers", no_argument, nullptr, no_effect},
    {"show-process-wait-times", no_argument, nullptr, no_effect},
    {"show-responsible-pid", no_argument, nullptr, no_effect},
    {"show-cpu-qos", no_argument, nullptr, no_effect},
    {"show-cpu-scalability", no_argument, nullptr, no_effect},
    {"show-extra-power-info", no_argument, nullptr, no_effect},
    {"show-hwp-capability", no_argument, nullptr, no_effect},
    {"show-pstates", no_argument, nullptr, no_effect},
    {"handle-invalid-values", no_argument, nullptr, no_effect},
    {"hide-cpu-duty-cycle", no_argument, nullptr, 'x'},
    {},
});

// The "-" passes operands through in order, and the ":" tells a missing value from an unknown option.
constexpr const char* short_options = "-:s:i:n:f:o:b:r:t:a:U:hAxOCW";

std::optional<std::int64_t> whole_number(const char* text) {
  char* end = nullptr;
  const std::int64_t number = std::strtoll(text, &end, 0);
  return end != text && *end == '\0' ? std::optional(number) : std::nullopt;
}

bool is_word(const char* text, const char* word) { return ::strcasecmp(text, word) == 0; }

std::vector<std::string_view> split_list(std::string_view list) {
  if (list.size() > 1 && list.ends_with(','))
    list.remove_suffix(1);
  std::vector<std::string_view> names;
  for (const auto name : std::views::split(list, ','))
    names.emplace_back(name);
  return names;
}

std::set<Sampler> samplers_named(std::string_view list) {
  std::set<Sampler> samplers;
  for (const std::string_view name : split_list(list)) {
    if (name != "all" && name != "default" && !std::ranges::contains(sampler_names, name))
      throw Refusal(Refusal::bad_usage, std::format("unrecognized sampler: {}", name));
    for (std::size_t index = 0; index < sampler_names.size(); ++index) {
      const auto sampler = static_cast<Sampler>(index);
      const bool by_default = sampler != Sampler::devices && sampler != Sampler::thermal && sampler != Sampler::sfi;
      if (name == sampler_names.at(index) || name == "all" || (name == "default" && by_default))
        samplers.insert(sampler);
    }
  }
  return samplers;
}

TaskOptions::Order order_named(const char* name) {
  using enum TaskOptions::Order;
  for (const auto& [word, order] :
       {std::pair{"composite", composite}, {"cputime", cputime}, {"wakeups", wakeups}, {"pid", pid}})
    if (is_word(name, word))
      return order;
  throw Refusal(Refusal::bad_usage, std::format("unrecognized order: {}", name), true);
}

class Parser {
public:
  void take_value(int code, const char* value) {
    switch (code) {
    case 's':
      return add_samplers(value);
    case 'U':
      return unhide(value);
    case 'i':
      options_.interval_ms = whole_number(value).value_or(options_.interval_ms);
      break;
    case 'n':
      options_.count = whole_number(value).value_or(options_.count);
      break;
    case 'f':
      options_.plist = is_word(value, "plist") || (options_.plist && !is_word(value, "text"));
      break;
    case 'o':
      options_.output_file = value;
      break;
    case 'r':
      options_.tasks.order = order_named(value);
      break;
    case 't':
      if (!whole_number(value))
        throw Refusal(Refusal::bad_usage, std::format("wakeup cost must be positive integer, got {}", value));
      options_.tasks.wakeup_cost_us = *whole_number(value);
      break;
    case replay:
      options_.replay = value;
      break;
    default: // an operand, -a, or -b: each report is written at once anyway
      break;
    }
  }

  void take_flag(int code) {
    const bool all = code == 'A';
    show_all_ |= all;
    options_.help |= code == 'h';
    options_.initial_usage |= code == initial_usage;
    options_.usage_summary |= code == usage_summary;
    options_.power_limits |= all || code == power_limits;
    options_.tasks.coalitions |= all || code == coalitions;
    options_.tasks.sample_time |= all || code == sample_time;
    options_.tasks.io |= all || code == io;
    options_.tasks.ipc |= all || code == ipc;
    if (code == 'O' || code == 'C' || code == 'W')
      options_.tasks.order = order_named(code == 'O' ? "composite" : code == 'C' ? "cputime" : "wakeups");
  }

  Options finish() {
    if (show_all_)
      options_.samplers.clear();
    if (options_.samplers.empty())
      add_samplers(show_all_ ? "all" : "default");
    if (!show_devices_)
      std::erase(options_.samplers, Sampler::devices);
    return options_;
  }

private:
  void add_samplers(std::string_view list) {
    for (const Sampler sampler : samplers_named(list))
      if (!std::ranges::contains(options_.samplers, sampler))
        options_.samplers.push_back(sampler);
  }

  void unhide(std::string_view list) {
    for (const std::string_view name : split_list(list)) {
      if (name != "devices")
        throw Refusal(Refusal::bad_usage, std::format("unrecognized unhide option: {}", name));
      show_devices_ = true;
    }
  }

  Options options_;
  bool show_all_ = false;
  bool show_devices_ = false;
};

Refusal complaint(int code, std::string_view argument) {
  const bool is_letter = !argument.starts_with("--");
  const std::string name = is_letter ? std::string{'-', static_cast<char>(optopt)} : std::string(argument);
  return {Refusal::bad_usage,
          code == ':' ? std::format("option `{}' requires an argument", name)
                      : std::format("unrecognized option `{}'", name),
          true};
}

} // namespace

Extras Options::extras() const {
  const auto has = [&](Sampler sampler) { return std::ranges::contains(samplers, sampler); };
  return {.battery = has(Sampler::battery),
          .network = has(Sampler::network),
          .disks = has(Sampler::disk),
          .interrupts = has(Sampler::interrupts),
          .sfi = has(Sampler::sfi),
          .tasks = has(Sampler::tasks)};
}

Options parse_options(std::span<const std::string> arguments) {
  std::vector<std::string> words{"powermetrics"};
  words.append_range(arguments);
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words)
    argv.push_back(word.data());
  argv.push_back(nullptr);

  Parser parser;
  optind = 0; // starts afresh, in glibc and in Apple's libc
  for (;;) {
    const std::size_t current = std::max(optind, 1);
    optarg = nullptr;
    const int code =
        ::getopt_long(static_cast<int>(words.size()), argv.data(), short_options, long_options.data(), nullptr);
    if (code == '?' || code == ':')
      throw complaint(code, words.at(current));
    if (optarg != nullptr)
      parser.take_value(code, optarg);
    else
      parser.take_flag(code);
    if (code == -1 || code == 'h')
      return parser.finish();
  }
}

} // namespace ioreport::powermetrics
