#include "cli/ioreport/display/dashboard.h"
#include "cli/ioreport/display/raw_channels.h"
#include "cli/ioreport/display/report_page.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/recording/replay.h"
#include "support/error.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace {

void show_everything(ioreport::Source& source) {
  using namespace ioreport;
  const Machine& machine = source.machine();
  Snapshot before;
  if (!source.read(before))
    return;
  const Model model(machine, before);
  const display::RawChannels raw(machine, {"*"});
  display::Dashboard dashboard(machine, model.measure(before));
  display::Report report{.title = display::machine_title(machine), .utc_offset_s = machine.utc_offset_s};
  for (Snapshot after; source.read(after); std::swap(before, after)) {
    const Figures figures = model.measure(before, after);
    report.summary.add(figures);
    dashboard.add(figures);
    std::ignore = raw.rows({before, after, machine.timebase});
  }
  std::ignore = dashboard.draw(60, 20, "", "");
  if (report.summary.seconds() > 0)
    std::ignore = display::report_page(report);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = ::fileno(std::tmpfile());
  if (::ftruncate(file, 0) != 0 || ::pwrite(file, data, size, 0) != static_cast<ssize_t>(size))
    std::abort();
  try {
    show_everything(*ioreport::open_replay(std::format("/dev/fd/{}", file)));
  } catch (const uncache::Error&) {
    return 0;
  }
  return 0;
}
