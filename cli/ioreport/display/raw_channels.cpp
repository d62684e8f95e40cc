#include "cli/ioreport/display/raw_channels.h"

#include "ioreport_re/core/delta.h"
#include "support/error.h"
#include "support/suggest.h"

#include <algorithm>
#include <array>
#include <fnmatch.h>

namespace ioreport::display {
namespace {

std::string unpadded(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string_view::npos ? "" : std::string(text.substr(first, text.find_last_not_of(' ') + 1 - first));
}

/// The rows of a channel that is in the later snapshot. `change` has no elements if it was not in the earlier one.
class RowMaker {
public:
  RowMaker(std::vector<RawRow>& rows, const ChannelNames& names, Reading now, Reading change)
      : rows_(rows), names_(names), now_(now), change_(change) {}

  void simple(const std::optional<EnergyMeter>& meter, const Interval& interval) {
    RawRow& row = add("", now_.value(), change_.value());
    if (meter) {
      const Power power = meter->measure(interval);
      row.watts = power.watts().value();
      row.status = power.status;
      if (!power)
        row.change.reset();
    }
  }

  void states(const std::vector<std::string>& state_names) {
    const std::size_t first = rows_.size();
    for (std::size_t index = 0; index < std::min(now_.state_count(), state_names.size()); ++index) {
      const auto residency = [&](const Reading& reading) { return reading.state(index).value_or(State{}).residency; };
      add(unpadded(state_names[index]), residency(now_), residency(change_));
    }
    const std::span own = std::span(rows_).subspan(first);
    const double total = mark_reset(own) ? 0 : change_.total_residency().value_or(0);
    for (RawRow& row : own)
      if (row.change && total > 0)
        row.percent = 100 * static_cast<double>(*row.change) / total;
  }

  void buckets() {
    const std::size_t first = rows_.size();
    const std::vector<BucketBounds> bounds = now_.channel().bucket_bounds();
    for (std::size_t index = 0; index < now_.bucket_count(); ++index) {
      const auto hits = [&](const Reading& reading) { return reading.bucket(index).value_or(Bucket{}).hits; };
      add(index < bounds.size()
              ? unpadded(std::format("{}..{} {}", bounds[index].lower, bounds[index].upper, names_.unit))
              : std::to_string(index),
          hits(now_), hits(change_))
          .unit = "hits";
    }
    mark_reset(std::span(rows_).subspan(first));
  }

  void array() {
    for (std::size_t index = 0; index < now_.array_size(); ++index)
      if (now_.array_value(index))
        add(std::to_string(index), now_.array_value(index), change_.array_value(index));
  }

  RawRow& add(std::string item, std::optional<std::int64_t> value, std::optional<std::int64_t> change) {
    const Status status = !value ? Status::missing : change ? Status::known : Status::warmup;
    return rows_.emplace_back(&names_, std::move(item), names_.unit, value, change, std::nullopt, std::nullopt, status);
  }

private:
  /// Residencies and hits only grow, unlike simple values, which may be gauges.
  static bool mark_reset(std::span<RawRow> rows) {
    if (std::ranges::none_of(rows, [](const RawRow& row) { return row.change.value_or(0) < 0; }))
      return false;
    for (RawRow& row : rows) {
      row.change.reset();
      row.status = Status::reset;
    }
    return true;
  }

  std::vector<RawRow>& rows_;
  const ChannelNames& names_;
  Reading now_;
  Reading change_;
};

} // namespace

ChannelNames::ChannelNames(const Channel& channel)
    : group(unpadded(channel.group.value_or(""))), subgroup(unpadded(channel.subgroup.value_or(""))),
      name(unpadded(channel.name())), unit(channel.unit.transform(&Unit::label).value_or("")) {}

bool ChannelNames::match(const std::string& pattern) const {
  const std::string parent = group + '/' + subgroup;
  return std::ranges::any_of(
      std::array{name, group, group + '/' + name, parent, parent + '/' + name},
      [&](const std::string& text) { return ::fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0; });
}

void require_channel(const Machine& machine, const std::string& pattern) {
  uncache::Suggestions nearest(pattern);
  for (const MachineChannel& listed : machine.channels) {
    const ChannelNames names(listed.channel);
    if (names.match(pattern))
      return;
    nearest.consider(names.name);
  }
  throw uncache::Error("no channel matches \"{}\"{}", pattern, nearest.hint());
}

RawChannels::RawChannels(const Machine& machine, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns)
    require_channel(machine, pattern);
  std::vector<Channel> channels;
  for (const MachineChannel& listed : machine.channels) {
    ChannelNames names(listed.channel);
    if (std::ranges::none_of(patterns, [&](const std::string& pattern) { return names.match(pattern); }))
      continue;
    Entry& entry = entries_.emplace_back(&listed, std::move(names), std::nullopt);
    if (listed.channel.unit && convert(1, *listed.channel.unit, units::joules))
      entry.meter.emplace().add_source("", std::array{&listed});
    channels.push_back(listed.channel);
  }
  channels_ = share(std::move(channels));
}

Sample RawChannels::sample_of(const Snapshot& snapshot) const {
  std::vector<Element> elements;
  std::vector<Sample::Run> runs;
  for (const Entry& entry : entries_) {
    std::span own = std::span(snapshot.elements).subspan(entry.listed->first_element, entry.listed->element_count());
    if (!own.empty() && own.front().type.format == Format::invalid)
      own = {};
    runs.push_back({static_cast<std::uint32_t>(elements.size()), static_cast<std::uint32_t>(own.size())});
    elements.append_range(own);
  }
  return {channels_, std::move(elements), std::move(runs)};
}

std::vector<RawRow> RawChannels::rows(const Interval& interval) const {
  const Sample now = sample_of(interval.after);
  const Sample change = delta(sample_of(interval.before), now);
  std::vector<RawRow> rows;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const std::size_t before = rows.size();
    RowMaker maker(rows, entry.names, now[index], change[index]);
    if (now[index].format() == Format::simple)
      maker.simple(entry.meter, interval);
    maker.states(entry.listed->states); // each of these gives nothing for another format
    maker.buckets();
    maker.array();
    if (rows.size() == before)
      maker.add("", std::nullopt, std::nullopt);
  }
  return rows;
}

} // namespace ioreport::display
