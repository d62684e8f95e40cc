#include "ioreport_re/live/tasks.h"

#include "ioreport_re/live/libsystem.h"
#include "ioreport_re/live/xnu.h"
#include "support/error.h"

#include <algorithm>

namespace ioreport::live {
namespace {

std::vector<int> list_pids() {
  // It takes a size in bytes, and returns a count of processes: 0 on failure.
  static int (*const list_all)(void*, int) = libsystem("proc_listallpids");
  constexpr int room_for_new_ones = 64;
  std::vector<int> pids(std::max(list_all(nullptr, 0), 0) + room_for_new_ones);
  const int count = list_all(pids.data(), static_cast<int>(pids.size() * sizeof(int)));
  if (count <= 0)
    throw uncache::system_error("list", "the processes");
  pids.resize(count);
  return pids;
}

std::optional<std::uint64_t> coalition_of(int pid) {
  static int (*const pid_info)(int, int, std::uint64_t, void*, int) = libsystem("proc_pidinfo");
  xnu::ProcPidCoalitionInfo info{};
  if (pid_info(pid, xnu::proc_pidcoalitioninfo_flavor, 0, &info, sizeof info) != sizeof info)
    return std::nullopt;
  return info.coalition_id[0];
}

/// Nothing for another user's process, or one that has ended.
std::optional<Task> inspect(int pid) {
  static int (*const get_usage)(int, int, void*) = libsystem("proc_pid_rusage");
  static int (*const get_name)(int, void*, std::uint32_t) = libsystem("proc_name");
  constexpr std::uint32_t name_size = 32; // libproc insists on this much, and may fill it all
  xnu::RusageInfoV4 usage{};
  std::array<char, name_size + 1> name{};
  if (get_usage(pid, xnu::rusage_info_v4_flavor, &usage) != 0 || get_name(pid, name.data(), name_size) <= 0)
    return std::nullopt;
  return Task{.pid = pid,
              .name = name.data(),
              .coalition = coalition_of(pid),
              .started_ticks = usage.ri_proc_start_abstime,
              .user_ticks = usage.ri_user_time,
              .system_ticks = usage.ri_system_time,
              .interrupt_wakeups = usage.ri_interrupt_wkups,
              .idle_wakeups = usage.ri_pkg_idle_wkups,
              .bytes_read = usage.ri_diskio_bytesread,
              .bytes_written = usage.ri_diskio_byteswritten,
              .pageins = usage.ri_pageins,
              .instructions = usage.ri_instructions,
              .cycles = usage.ri_cycles};
}

} // namespace

std::vector<Task> read_tasks() {
  std::vector<Task> tasks;
  for (const int pid : list_pids())
    if (std::optional<Task> task = inspect(pid))
      tasks.push_back(*std::move(task));
  return tasks;
}

} // namespace ioreport::live
