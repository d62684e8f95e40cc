#include "ioreport_re/powermetrics/sections.h"

#include "ioreport_re/powermetrics/traffic.h"

#include <array>

namespace ioreport::powermetrics {
namespace {

struct Interrupt {
  std::string_view name;
  std::string_view label;
  std::uint32_t events;
};

struct BusyCpu {
  std::size_t cpu;
  std::vector<Interrupt> interrupts;
};

/// Without zero counts and silent CPUs.
std::vector<BusyCpu> busy_cpus(std::span<const InterruptCounters> traffic) {
  std::vector<BusyCpu> cpus;
  for (std::size_t cpu = 0; cpu < traffic.size(); ++cpu) {
    std::vector<Interrupt> interrupts{{"IRQ", "Total IRQ", traffic[cpu].irq},
                                      {"IPI", "|-> IPI", traffic[cpu].ipi},
                                      {"TIMER", "|-> TIMER", traffic[cpu].timer}};
    std::erase_if(interrupts, [](const Interrupt& interrupt) { return interrupt.events == 0; });
    if (!interrupts.empty())
      cpus.push_back({cpu, std::move(interrupts)});
  }
  return cpus;
}

/// Calls `visit(name, off_us)`. Classes 0 and 7, the unspecified one and the kernel's, are never forced idle.
void for_each_sfi_class(const SfiSettings& sfi, auto visit) {
  constexpr auto names = std::to_array<std::string_view>(
      {"", "DARWIN_BG", "APP_NAP", "MANAGED_FOCAL", "MANAGED_NONFOCAL", "DEFAULT_FOCAL", "DEFAULT_NONFOCAL", "",
       "OPTED_OUT", "UTILITY", "LEGACY_FOCAL", "LEGACY_NONFOCAL", "USER_INITIATED_FOCAL", "USER_INITIATED_NONFOCAL",
       "USER_INTERACTIVE_FOCAL", "USER_INTERACTIVE_NONFOCAL", "MAINTENANCE"});
  for (std::size_t number = 0; number < std::min(names.size(), sfi.off_us.size()); ++number)
    if (!names.at(number).empty())
      visit(std::format("SFI_CLASS_{}", names.at(number)), sfi.off_us[number]);
}

void write_backlight(PlistWriter& plist, std::string_view name, const std::optional<Backlight>& light) {
  if (!light)
    return;
  plist.dictionary(name, [&] {
    plist.key("value").integer(light->value);
    if (light->off)
      plist.key("off").integer(*light->off);
    plist.key("min").integer(light->min);
    plist.key("max").integer(light->max);
  });
}

void write_rate(PlistWriter& plist, const Report& report, std::string_view count_key, std::string_view rate_key,
                std::uint64_t count) {
  plist.key(count_key).integer(count);
  plist.key(rate_key).real(report.per_second(count));
}

} // namespace

void battery_text(std::string& out, const Report& report) {
  out += "\n\n**** Battery and backlight usage ****\n\n";
  if (const Figure percent = report.figures.battery_percent)
    append(out, "Battery: percent_charge: {:.0f}\n", *percent);
  if (const auto& light = report.interval.after.backlight)
    append(out, "Backlight level: {} (range {}-{})\n", light->value, light->min, light->max);
  if (const auto& light = report.interval.after.keyboard_backlight) {
    append(out, "Keyboard Backlight level: {}", light->value);
    if (light->off)
      append(out, " (off {} on range {}-{})", *light->off, light->min, light->max);
    out += '\n';
  }
}

void battery_plist(PlistWriter& plist, const Report& report) {
  if (const Figure percent = report.figures.battery_percent)
    plist.dictionary("battery", [&] { plist.key("percent_charge").rounded(*percent); });
  write_backlight(plist, "backlight", report.interval.after.backlight);
  write_backlight(plist, "keyboard_backlight", report.interval.after.keyboard_backlight);
}

void network_text(std::string& out, const Report& report) {
  if (const auto traffic = network_traffic(report.interval))
    append(out,
           "\n\n**** Network activity ****\n\nout: {:.2f} packets/s, {:.2f} bytes/s\n"
           "in:  {:.2f} packets/s, {:.2f} bytes/s\n",
           report.per_second(traffic->packets_out), report.per_second(traffic->bytes_out),
           report.per_second(traffic->packets_in), report.per_second(traffic->bytes_in));
}

void network_plist(PlistWriter& plist, const Report& report) {
  if (const auto traffic = network_traffic(report.interval))
    plist.dictionary("network", [&] {
      write_rate(plist, report, "opackets", "opacket_rate", traffic->packets_out);
      write_rate(plist, report, "ipackets", "ipacket_rate", traffic->packets_in);
      write_rate(plist, report, "obytes", "obyte_rate", traffic->bytes_out);
      write_rate(plist, report, "ibytes", "ibyte_rate", traffic->bytes_in);
    });
}

void disk_text(std::string& out, const Report& report) {
  if (const auto traffic = disk_traffic(report.interval))
    append(out,
           "\n\n**** Disk activity ****\n\nread: {:.2f} ops/s {:.2f} KBytes/s\nwrite: {:.2f} ops/s {:.2f} KBytes/s\n",
           report.per_second(traffic->reads), report.per_second(traffic->bytes_read) / 1000,
           report.per_second(traffic->writes), report.per_second(traffic->bytes_written) / 1000);
}

void disk_plist(PlistWriter& plist, const Report& report) {
  if (const auto traffic = disk_traffic(report.interval))
    plist.dictionary("disk", [&] {
      write_rate(plist, report, "rops_diff", "rops_per_s", traffic->reads);
      write_rate(plist, report, "wops_diff", "wops_per_s", traffic->writes);
      write_rate(plist, report, "rbytes_diff", "rbytes_per_s", traffic->bytes_read);
      write_rate(plist, report, "wbytes_diff", "wbytes_per_s", traffic->bytes_written);
    });
}

void interrupts_text(std::string& out, const Report& report) {
  const auto traffic = interrupt_traffic(report.interval);
  if (!traffic)
    return;
  append(out, "\n**** {} Interrupt distribution ****\n\n", report.kind == ReportKind::lifetime ? "Session" : "");
  for (const auto& [cpu, interrupts] : busy_cpus(*traffic)) {
    append(out, "CPU {}:\n", cpu);
    for (const Interrupt& interrupt : interrupts)
      append(out, "\t{}: {:.2f} interrupts/sec\n", interrupt.label, report.per_second(interrupt.events));
  }
  out += "\n\n";
}

void interrupts_plist(PlistWriter& plist, const Report& report) {
  if (const auto traffic = interrupt_traffic(report.interval))
    plist.array("interrupts", busy_cpus(*traffic), [&](const BusyCpu& busy) {
      plist.key("cpu").integer(busy.cpu);
      plist.array("interrupts", busy.interrupts, [&](const Interrupt& interrupt) {
        plist.key("name").string(interrupt.name);
        write_rate(plist, report, "events", "events_per_s", interrupt.events);
      });
    });
}

void sfi_text(std::string& out, const Report& report) {
  out += "\n\n**** Selective Forced Idle ****\n\n";
  const std::optional<SfiSettings>& sfi = report.interval.after.sfi;
  if (!sfi || sfi->window_us == 0) // without a window, nothing is forced idle
    return;
  append(out, "Selective Forced Idle window:     {}us\n", sfi->window_us);
  for_each_sfi_class(*sfi, [&](std::string_view name, std::uint64_t off_us) {
    if (off_us != 0)
      append(out, "{:>33} off-time: {}us ({:.2f}%)\n", name, off_us,
             static_cast<double>(off_us) / static_cast<double>(sfi->window_us) * 100);
  });
}

void sfi_plist(PlistWriter& plist, const Report& report) {
  if (const std::optional<SfiSettings>& sfi = report.interval.after.sfi)
    plist.dictionary("sfi", [&] {
      plist.key("window_size_us").integer(sfi->window_us);
      plist.dictionary("sfi_classes", [&] {
        for_each_sfi_class(*sfi, [&](std::string_view name, std::uint64_t off_us) { plist.key(name).integer(off_us); });
      });
    });
}

} // namespace ioreport::powermetrics
