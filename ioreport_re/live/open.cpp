#include "ioreport_re/live/open.h"

#include "ioreport_re/darwin/system_iokit.h"
#include "ioreport_re/live/live_source.h"

#include <ranges>

namespace ioreport {

std::unique_ptr<Source> open_source(const std::filesystem::path& replay, const SourceOptions& options) {
  return replay.empty() ? live::open_machine(darwin::system_iokit(), options) : open_replay(replay, options.warn);
}

std::vector<Channel> list_channels(const std::filesystem::path& replay, const Warn& warn) {
  if (replay.empty())
    return live::machine_channels(darwin::system_iokit(), warn);
  const std::unique_ptr<Source> source = open_replay(replay, warn);
  return source->machine().channels | std::views::transform(&MachineChannel::channel) | std::ranges::to<std::vector>();
}

} // namespace ioreport
