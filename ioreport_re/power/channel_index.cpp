#include "ioreport_re/power/channel_index.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace ioreport {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string_view trimmed_or_empty(const std::optional<std::string>& text) { return text ? trimmed(*text) : ""; }

std::string placeholder(char letter, const Place& place) {
  const std::string rank = std::to_string(place.rank);
  switch (letter) {
  case 'D':
    return place.die ? std::format("DIE_{}_", *place.die) : "";
  case 'd':
    return std::to_string(place.die.value_or(0));
  case 'T':
    return {place.type};
  case 't':
    return {static_cast<char>(place.type - 'A' + 'a')};
  case 'L':
    return place.label;
  case 'z':
    return place.rank == 0 && place.type != 'M' ? "" : rank;
  case 'a':
    return place.alone ? "" : rank;
  default:
    return std::to_string(place.rank);
  }
}

std::vector<std::string> expand(std::string_view patterns, const Place& place) {
  std::vector<std::string> names(1);
  for (std::size_t at = 0; at < patterns.size(); ++at) {
    if (patterns[at] == '|') {
      names.emplace_back();
    } else if (patterns[at] == '{') {
      names.back() += placeholder(patterns[at + 1], place);
      at += 2;
    } else {
      names.back() += patterns[at];
    }
  }
  return names;
}

} // namespace

ChannelIndex::ChannelIndex(const Machine& machine) {
  for (const MachineChannel& listed : machine.channels) {
    const names::Group group{trimmed_or_empty(listed.channel.group), trimmed_or_empty(listed.channel.subgroup)};
    groups_[group].push_back({std::string(trimmed(listed.channel.name())), &listed});
  }
}

std::span<const ChannelIndex::Entry> ChannelIndex::in(names::Group group) const {
  const auto found = groups_.find(group);
  return found == groups_.end() ? std::span<const Entry>() : found->second;
}

const MachineChannel* ChannelIndex::find(const names::Channels& channels, const Place& place) const {
  const std::vector<std::string> wanted = expand(channels.patterns, place);
  for (const Entry& entry : in(channels.in) | std::views::reverse)
    if (std::ranges::contains(wanted, entry.name))
      return entry.channel;
  return nullptr;
}

} // namespace ioreport
