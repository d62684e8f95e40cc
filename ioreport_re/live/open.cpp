#include "ioreport_re/live/open.h"

#include "support/error.h"

namespace ioreport {

std::unique_ptr<Source> open_source(const std::filesystem::path& replay, const SourceOptions& options) {
  if (!replay.empty())
    return open_replay(replay, options.warn);
  throw uncache::Error("live sampling needs a Mac; elsewhere, name a recording with --replay FILE");
}

} // namespace ioreport
