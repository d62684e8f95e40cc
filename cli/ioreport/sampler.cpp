#include "cli/ioreport/sampler.h"

#include "cli/common/console.h"
#include "cli/ioreport/display/raw_channels.h"
#include "support/error.h"

#include <algorithm>

namespace ioreport::commands {
namespace {

std::unique_ptr<Snapshot> first_snapshot(Source& source, const std::string& name) {
  auto first = std::make_unique<Snapshot>();
  if (!source.read(*first))
    throw uncache::Error("{} has no samples", name);
  return first;
}

} // namespace

std::vector<uncache::cli::Option> Pace::options() {
  return {{.names = "-i,--interval",
           .value = &interval_ms,
           .help = "Milliseconds between samples (1000)",
           .value_name = "MS"},
          {.names = "-n,--count", .value = &count, .help = "Stop after this many intervals", .value_name = "N"}};
}

std::chrono::milliseconds Pace::interval() const {
  constexpr std::uint64_t day = 86'400'000;
  if (interval_ms == 0U || interval_ms > day)
    throw uncache::cli::UsageError(std::format("--interval must be from 1 to {} milliseconds", day));
  return std::chrono::milliseconds(interval_ms.value_or(1000));
}

SourceOptions source_options(const std::vector<std::string>& channel_patterns) {
  SourceOptions options{.extras = {.sensors = true, .battery = true}, .warn = uncache::cli::report};
  if (!channel_patterns.empty())
    options.more_channels = [channel_patterns](const Channel& channel) {
      const display::ChannelNames names(channel);
      return std::ranges::any_of(channel_patterns, [&](const std::string& pattern) { return names.match(pattern); });
    };
  return options;
}

Sampler::Sampler(std::unique_ptr<Source> source, const std::string& name, const Pace& pace)
    : source_(std::move(source)), after_(first_snapshot(*source_, name)), model_(machine(), *after_),
      period_(pace.interval()),
      // A little less, so that jitter does not make an interval take in one more sample.
      shortest_replayed_seconds_(is_live() ? 0 : 0.98e-3 * static_cast<double>(pace.interval_ms.value_or(0))),
      intervals_left_(pace.count.value_or(UINT64_MAX)), due_(Clock::now() + period_) {}

std::optional<Figures> Sampler::next() {
  if (has_reached_count() || !source_->read(*before_))
    return std::nullopt;
  std::swap(before_, after_);
  while (interval().seconds < shortest_replayed_seconds_ && source_->read(*after_)) {
  }
  --intervals_left_;
  // The beat does not drift, but after a pause it starts afresh, and does not catch up in a burst.
  const Clock::time_point now = Clock::now();
  due_ = (now - due_ > period_ / 2 || now < due_ ? now : due_) + period_;
  return model_.measure(*before_, *after_);
}

display::Report Sampler::empty_report() const {
  return {.title = display::machine_title(machine()),
          .utc_offset_s = machine().utc_offset_s,
          .notes = {model_.notes().begin(), model_.notes().end()}};
}

} // namespace ioreport::commands
