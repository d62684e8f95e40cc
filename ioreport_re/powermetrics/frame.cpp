#include "ioreport_re/powermetrics/frame.h"

#include "ioreport_re/powermetrics/sections.h"
#include "support/escape.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <utility>

namespace ioreport::powermetrics {
namespace {

struct Section {
  void (*text)(std::string&, const Report&);
  void (*plist)(PlistWriter&, const Report&);
};

/// In the order of Sampler.
constexpr auto sections = std::to_array<Section>({
    {tasks_text, tasks_plist},
    {battery_text, battery_plist},
    {network_text, network_plist},
    {disk_text, disk_plist},
    {[](std::string& out, const Report&) { out += "\n**** Device Power States ****\n"; },
     [](PlistWriter&, const Report&) {}},
    {interrupts_text, interrupts_plist},
    {cpu_text, cpu_plist},
    {thermal_text, thermal_plist},
    {sfi_text, sfi_plist},
    {gpu_text, gpu_plist},
    {ane_text, ane_plist},
});

template <typename T>
T required(std::optional<T> (Machine::*find)(std::string_view) const, const Machine& machine, std::string_view name) {
  const std::optional<T> value = (machine.*find)(name);
  if (!value)
    throw Refusal(Refusal::system_failure, std::format("sysctl {} failed with errno = {}", name, ENOENT));
  return *value;
}

std::string calendar(const char* format, std::time_t time) {
  std::tm fields{};
  std::array<char, 64> text{};
  ::gmtime_r(&time, &fields);
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

constexpr const char* like_ctime = "%a %b %e %T %Y";

std::int64_t unix_time(const Report& report) { return report.figures.unix_ns / 1'000'000'000; }

} // namespace

Frame::Frame(const Machine& machine, bool is_live)
    : model_(required(&Machine::sysctl_text, machine, "hw.model")),
      os_version_(required(&Machine::sysctl_text, machine, "kern.osversion")),
      boot_arguments_(required(&Machine::sysctl_text, machine, "kern.bootargs")),
      boot_time_(std::clamp<std::int64_t>(required(&Machine::sysctl_number, machine, "kern.boottime"), 0, 1LL << 40)),
      fixed_utc_offset_(is_live ? std::nullopt : std::optional<std::int64_t>(machine.utc_offset_s)) {}

std::int64_t Frame::utc_offset_at(std::int64_t unix_time) const {
  if (fixed_utc_offset_)
    return *fixed_utc_offset_;
  const std::time_t time = unix_time;
  std::tm fields{};
  ::localtime_r(&time, &fields);
  return fields.tm_gmtoff;
}

std::string Frame::header() const {
  return std::format("Machine model: {}\nOS version: {}\nBoot arguments: {}\nBoot time: {}\n\n",
                     uncache::for_terminal(model_), uncache::for_terminal(os_version_),
                     uncache::for_terminal(boot_arguments_),
                     calendar(like_ctime, boot_time_ + utc_offset_at(boot_time_)));
}

void Frame::append_text(std::string& out, const Report& report, std::span<const Sampler> samplers) const {
  constexpr std::array kinds = {"Sampled", "Lifetime", "Summary"};
  const std::int64_t offset = utc_offset_at(unix_time(report));
  const std::int64_t minutes = std::abs(offset) / 60;
  append(out, "\n\n*** {} system activity ({} {}{:02}{:02}) ({:.2f}ms elapsed) ***\n\n",
         kinds.at(std::to_underlying(report.kind)), calendar(like_ctime, unix_time(report) + offset),
         offset < 0 ? '-' : '+', minutes / 60, minutes % 60, report.shown_seconds() * 1000);
  for (const Sampler sampler : samplers)
    sections.at(std::to_underlying(sampler)).text(out, report);
}

void Frame::append_plist(std::string& out, const Report& report, std::span<const Sampler> samplers) const {
  PlistWriter plist(out);
  plist.document([&] {
    plist.key("is_delta").boolean(report.kind == ReportKind::sampled);
    plist.key("elapsed_ns").truncated(report.shown_seconds() * 1e9);
    plist.key("hw_model").string(model_);
    plist.key("kern_osversion").string(os_version_);
    plist.key("kern_bootargs").string(boot_arguments_);
    plist.key("kern_boottime").signed_integer(boot_time_);
    plist.key("timestamp").date(calendar("%FT%TZ", unix_time(report)));
    for (const Sampler sampler : samplers)
      sections.at(std::to_underlying(sampler)).plist(plist, report);
  });
}

} // namespace ioreport::powermetrics
