#include "cli/common/console.h"
#include "cli/ioreport/commands.h"
#include "cli/ioreport/display/rows.h"
#include "ioreport_re/live/open.h"
#include "support/error.h"
#include "support/suggest.h"

#include <algorithm>
#include <memory>

namespace ioreport::commands {
namespace {

using display::ChannelNames;

struct ChannelsOptions {
  std::string pattern;
  bool json = false;
};

std::vector<Channel> matching(std::vector<Channel> channels, const std::string& pattern) {
  uncache::Suggestions nearest(pattern);
  std::erase_if(channels, [&](const Channel& channel) {
    const ChannelNames names(channel);
    nearest.consider(names.name);
    return !names.match('*' + pattern + '*');
  });
  if (channels.empty())
    throw uncache::Error("no channel matches \"{}\"{}", pattern, nearest.hint());
  return channels;
}

std::string channel_table(const std::vector<Channel>& channels) {
  display::Table table{{"Group", "Subgroup", "Name", "Format", "Unit"}};
  for (const Channel& channel : channels) {
    const ChannelNames names(channel);
    table.push_back(
        {names.group, names.subgroup, names.name, std::string(format_name(channel.type.format)), names.unit});
  }
  return display::align(table, "<<<<<");
}

int list(const ChannelsOptions& options, const std::string& replay) {
  std::vector<Channel> channels = list_channels(replay, uncache::cli::report);
  if (!options.pattern.empty())
    channels = matching(std::move(channels), options.pattern);
  std::ranges::stable_sort(channels, {},
                           [](const Channel& channel) { return std::tie(channel.group, channel.subgroup); });
  if (options.json)
    for (const Channel& channel : channels)
      uncache::cli::print(display::json_line(display::channel_row(channel)));
  else
    uncache::cli::print(channel_table(channels));
  return 0;
}

} // namespace

Command channels_command(const GlobalOptions& global) {
  const auto options = std::make_shared<ChannelsOptions>();
  return {.name = "channels",
          .summary = "List IOReport channels with their group, format and unit",
          .examples = {"ioreport channels", "ioreport channels 'energy model' --json"},
          .options = {{.names = "PATTERN", .value = &options->pattern, .help = "Part of a name, a group or a subgroup"},
                      {.names = "--json", .value = &options->json, .help = "Print JSON Lines"}},
          .run = [options, &global] { return list(*options, global.replay); }};
}

} // namespace ioreport::commands
