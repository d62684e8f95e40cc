#include "ioreport_re/powermetrics/traffic.h"

#include <initializer_list>
#include <ranges>

namespace ioreport::powermetrics {
namespace {

Status status_of(const Interval& interval, bool read_before, bool read_after) {
  if (!read_after)
    return Status::missing;
  return !read_before ? Status::warmup : interval.ticks == 0 ? Status::stale : Status::known;
}

template <typename Counters>
std::expected<Counters, Status> subtract(const Interval& interval, std::optional<Counters> Snapshot::* part,
                                         std::initializer_list<std::uint64_t Counters::*> fields) {
  const std::optional<Counters>& before = interval.before.*part;
  std::optional<Counters> after = interval.after.*part;
  if (const Status status = status_of(interval, before.has_value(), after.has_value()); status != Status::known)
    return std::unexpected(status);
  for (const auto field : fields) {
    if (*after.*field < *before.*field)
      return std::unexpected(Status::reset);
    *after.*field -= *before.*field;
  }
  return *after;
}

} // namespace

std::expected<NetworkCounters, Status> network_traffic(const Interval& interval) {
  using N = NetworkCounters;
  return subtract(interval, &Snapshot::network, {&N::packets_in, &N::packets_out, &N::bytes_in, &N::bytes_out});
}

std::expected<DiskCounters, Status> disk_traffic(const Interval& interval) {
  using D = DiskCounters;
  return subtract(interval, &Snapshot::disks, {&D::reads, &D::writes, &D::bytes_read, &D::bytes_written});
}

std::expected<std::vector<InterruptCounters>, Status> interrupt_traffic(const Interval& interval) {
  const std::vector<InterruptCounters>& before = interval.before.interrupts;
  const std::vector<InterruptCounters>& after = interval.after.interrupts;
  if (const Status status = status_of(interval, before.size() == after.size(), !after.empty()); status != Status::known)
    return std::unexpected(status);
  std::vector<InterruptCounters> traffic;
  for (const auto& [from, to] : std::views::zip(before, after))
    traffic.push_back({to.irq - from.irq, to.ipi - from.ipi, to.timer - from.timer});
  return traffic;
}

} // namespace ioreport::powermetrics
