#include "ioreport_re/live/kernel.h"

#include "ioreport_re/core/service.h"
#include "ioreport_re/live/libsystem.h"
#include "ioreport_re/live/xnu.h"
#include "support/byte_view.h"
#include "support/error.h"

#include <chrono>
#include <span>

namespace ioreport::live {
namespace {

using uncache::ByteView;
using uncache::Error;

std::optional<std::vector<std::byte>> sysctl_bytes(std::span<const int> name) {
  static int (*const sysctl)(const int*, unsigned, void*, std::size_t*, void*, std::size_t) = libsystem("sysctl");
  const auto length = static_cast<unsigned>(name.size());
  std::size_t size = 0;
  if (sysctl(name.data(), length, nullptr, &size, nullptr, 0) != 0)
    return std::nullopt;
  // A list can grow between the two calls. A number must get exactly its size: some answer in the width that is
  // offered.
  if (size > sizeof(std::uint64_t))
    size *= 2;
  std::vector<std::byte> bytes(size);
  if (sysctl(name.data(), length, bytes.data(), &size, nullptr, 0) != 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

} // namespace

std::optional<Machine::Sysctl> read_sysctl(const char* name) {
  static int (*const name_to_mib)(const char*, int*, std::size_t*) = libsystem("sysctlnametomib");
  constexpr std::size_t prefix = xnu::oid_format_query.size();
  std::array<int, prefix + xnu::ctl_maxname> query{xnu::oid_format_query[0], xnu::oid_format_query[1]};
  std::size_t length = xnu::ctl_maxname;
  if (name_to_mib(name, &query[prefix], &length) != 0)
    return std::nullopt;
  const auto format = sysctl_bytes(std::span(query).first(prefix + length));
  const auto bytes = sysctl_bytes(std::span(query).subspan(prefix, length));
  if (!format || !bytes)
    return std::nullopt;
  const ByteView value(*bytes, name);
  if ((ByteView(*format, name).read<std::uint32_t>(0) & xnu::ctltype_mask) == xnu::ctltype_string)
    return std::string(value.padded_string(0, value.size()));
  return value.size() == sizeof(std::int32_t) ? value.read<std::int32_t>(0) : value.read<std::int64_t>(0);
}

Timebase read_timebase() {
  static int (*const timebase_info)(std::uint32_t*) = libsystem("mach_timebase_info");
  std::array<std::uint32_t, 2> info{};
  if (timebase_info(info.data()) != 0 || info[0] == 0 || info[1] == 0)
    throw Error("the kernel does not tell the length of its tick");
  return {.numer = info[0], .denom = info[1]};
}

void read_clocks(Snapshot& snapshot) {
  static std::uint64_t (*const absolute_time)() = libsystem("mach_absolute_time");
  static std::uint64_t (*const continuous_time)() = libsystem("mach_continuous_time");
  snapshot.ticks = absolute_time();
  snapshot.continuous_ticks = continuous_time();
  snapshot.unix_ns = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// getifaddrs and NET_RT_IFLIST2 give an ordinary program byte counts that wrap at 32 bits; this table does not.
NetworkCounters read_network() {
  const auto bytes = sysctl_bytes(xnu::all_interfaces_query);
  if (!bytes)
    throw uncache::system_error("list", "the interfaces");
  const ByteView table(*bytes, "the table of interfaces");
  if (table.size() % sizeof(xnu::IfMibData) != 0)
    throw Error("the table of interfaces has an unknown layout");
  NetworkCounters sum;
  for (std::size_t at = 0; at < table.size(); at += sizeof(xnu::IfMibData)) {
    const xnu::IfData64 data = table.read<xnu::IfMibData>(at).ifmd_data;
    sum.packets_in += data.ifi_ipackets;
    sum.packets_out += data.ifi_opackets;
    sum.bytes_in += data.ifi_ibytes;
    sum.bytes_out += data.ifi_obytes;
  }
  return sum;
}

std::vector<InterruptCounters> read_interrupts() {
  static int (*const processor_info)(Port, int, unsigned*, const xnu::ProcessorCpuStat**, unsigned*) =
      libsystem("host_processor_info");
  static int (*const deallocate)(Port, const void*, std::size_t) = libsystem("vm_deallocate");
  static const Port* const task = libsystem("mach_task_self_");
  static const Port host = static_cast<Port (*)()>(libsystem("mach_host_self"))(); // each call adds a reference

  unsigned cpus = 0;
  unsigned words = 0;
  const xnu::ProcessorCpuStat* stats = nullptr;
  if (const int status = processor_info(host, xnu::processor_cpu_stat_flavor, &cpus, &stats, &words); status != 0)
    throw_io_error("read the processors' statistics", status);
  const std::size_t size = words * sizeof(std::uint32_t);
  const bool fits = size == cpus * sizeof *stats;
  std::vector<InterruptCounters> counters;
  for (const xnu::ProcessorCpuStat& cpu : std::span(stats, fits ? cpus : 0))
    counters.push_back({.irq = cpu.irq_ex_cnt, .ipi = cpu.ipi_cnt, .timer = cpu.timer_cnt});
  deallocate(*task, stats, size);
  if (!fits)
    throw Error("the processors' statistics have an unknown layout");
  return counters;
}

SfiSettings read_sfi() {
  static int (*const get_window)(std::uint64_t*) = libsystem("system_get_sfi_window");
  static int (*const get_offtime)(std::uint32_t, std::uint64_t*) = libsystem("sfi_get_class_offtime");
  SfiSettings settings{.off_us = std::vector<std::uint64_t>(xnu::sfi_class_count)};
  if (get_window(&settings.window_us) != 0)
    throw uncache::system_error("read", "the window");
  for (std::uint32_t id = 1; id < xnu::sfi_class_count; ++id)
    if (get_offtime(id, &settings.off_us[id]) != 0)
      throw uncache::system_error("read", "an off-time");
  return settings;
}

ThermalPressure::ThermalPressure() : cancel_(libsystem("notify_cancel")) {
  std::uint32_t (*const register_check)(const char*, int*) = libsystem("notify_register_check");
  if (const std::uint32_t status = register_check("com.apple.system.thermalpressurelevel", &token_); status != 0)
    throw Error("notifyd answers with status {}", status);
}

std::uint64_t ThermalPressure::level() const {
  static std::uint32_t (*const get_state)(int, std::uint64_t*) = libsystem("notify_get_state");
  std::uint64_t state = 0;
  if (const std::uint32_t status = get_state(token_, &state); status != 0)
    throw Error("notifyd answers with status {}", status);
  return state;
}

} // namespace ioreport::live
