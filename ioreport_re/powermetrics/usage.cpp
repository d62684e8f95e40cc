#include "ioreport_re/powermetrics/options.h"

namespace ioreport::powermetrics {

std::string_view usage() {
  return R"(Usage: powermetrics [-s SAMPLERS] [-i MS] [-n COUNT] [-f FORMAT] [-o FILE]

Reports power and activity with the options and the output of Apple's powermetrics, without root.

  -s, --samplers LIST         what to report, separated by commas (default: default)
  -i, --sample-rate MS        wait between samples; 0 waits for SIGINFO (default: 5000)
  -n, --sample-count N        stop after N reports (default: -1, never)
  -f, --format FORMAT         text, or plist: XML documents with a NUL between them
  -o, --output-file FILE      write there, replacing it
  -A, --show-all              every sampler and every column
      --show-initial-usage    begin with a report on the time since boot
      --show-usage-summary    end with a report on the whole run
      --replay FILE           read a recording or a scenario instead of this machine ($IOREPORT_REPLAY)
  -h, --help                  show this

For the tasks sampler:
  -r, --order ORDER           composite (-O, the default), cputime (-C), wakeups (-W) or pid
  -t, --wakeup-cost US        CPU time that the composite order charges for an idle wakeup (default: 200)
      --show-process-coalition  group the tasks by coalition
      --show-process-samp-norm  add CPU time over the whole sample
      --show-process-io       add disk traffic and page-ins
      --show-process-ipc      add instructions and cycles

Apple's other options are accepted, and add nothing.

Samplers: tasks battery network disk interrupts cpu_power thermal sfi gpu_power ane_power
Groups:   all; default, which lacks thermal and sfi

SIGINFO reports now. SIGINT, SIGTERM and SIGHUP stop, after the summary. SIGIO is harmless: every report is flushed.

Examples:
  ioreport powermetrics -s cpu_power,gpu_power -i 1000 -n 5
  ioreport powermetrics -s cpu_power,gpu_power,thermal -f plist -o power.plist
)";
}

} // namespace ioreport::powermetrics
