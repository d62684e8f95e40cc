#include "tests/stand_ins/libsystem.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <span>

namespace stand_in {
namespace {

constexpr int named_sysctls = 100; // {100, N} is the Nth of Kernel::sysctls
constexpr unsigned host_port = 0x303;

int fail(int error) {
  errno = error;
  return -1;
}

std::string interface_table(const std::vector<Kernel::Interface>& interfaces) {
  std::string table;
  for (const Kernel::Interface& interface : interfaces) {
    std::string entry(180, '\x55');
    std::memcpy(&entry[76], &interface.ipackets, 8);
    std::memcpy(&entry[92], &interface.opackets, 8);
    std::memcpy(&entry[116], &interface.ibytes, 8);
    std::memcpy(&entry[124], &interface.obytes, 8);
    table += entry;
  }
  return table;
}

std::optional<std::string> sysctl_reply(std::span<const int> name) {
  const auto named = [&] { return std::next(kernel().sysctls.begin(), name.back())->second; };
  if (std::ranges::equal(name, std::array{4, 18, 0, 3, 0, 1}))
    return kernel().interfaces.transform(interface_table);
  if (name.size() == 2 && name[0] == named_sysctls)
    return named().bytes;
  if (name.size() != 4 || name[0] != 0 || name[1] != 4 || name[2] != named_sysctls)
    return std::nullopt;
  const std::uint32_t kind = 0x8080'0000 | named().type;
  return std::string(reinterpret_cast<const char*>(&kind), sizeof kind) + "A";
}

const Kernel::Process* inspectable(int pid) {
  const auto found = std::ranges::find(kernel().processes, pid, &Kernel::Process::pid);
  return found != kernel().processes.end() && found->ours ? &*found : nullptr;
}

} // namespace

Kernel& kernel() {
  static Kernel state;
  return state;
}

} // namespace stand_in

using namespace stand_in;

extern "C" {

int sysctlnametomib(const char* name, int* mib, std::size_t* length) {
  const auto found = kernel().sysctls.find(name);
  if (found == kernel().sysctls.end() || *length < 2)
    return fail(ENOENT);
  mib[0] = named_sysctls;
  mib[1] = static_cast<int>(std::distance(kernel().sysctls.begin(), found));
  *length = 2;
  return 0;
}

int sysctl(const int* name, unsigned length, char* old, std::size_t* size, void* /*new*/, std::size_t /*new_size*/) {
  const std::optional<std::string> reply = sysctl_reply({name, length});
  if (!reply)
    return fail(ENOENT);
  if (old != nullptr && reply->copy(old, *size) < reply->size())
    return fail(ENOMEM);
  *size = reply->size();
  return 0;
}

int mach_timebase_info(std::uint32_t* info) {
  info[0] = 125;
  info[1] = 3;
  return 0;
}
std::uint64_t mach_absolute_time() { return kernel().ticks(); }
std::uint64_t mach_continuous_time() { return kernel().ticks() + kernel().ticks_asleep; }

std::uint32_t notify_register_check(const char* name, int* token) {
  if (!kernel().thermal_level || std::string_view(name) != "com.apple.system.thermalpressurelevel")
    return 1'000'000;
  ++kernel().held;
  *token = 7;
  return 0;
}
std::uint32_t notify_get_state(int token, std::uint64_t* state) {
  *state = kernel().thermal_level.value_or(0);
  return token == 7 ? 0 : 2;
}
std::uint32_t notify_cancel(int token) {
  kernel().held -= token == 7 ? 1 : 0;
  return 0;
}

unsigned mach_task_self_ = 0x203;
unsigned mach_host_self() { return host_port; }
int host_processor_info(unsigned host, int flavor, unsigned* cpus, const void** info, unsigned* words) {
  if (host != host_port || flavor != 0x1000'0003 || kernel().cpu_stats.empty())
    return 4; // KERN_INVALID_ARGUMENT
  *cpus = static_cast<unsigned>(kernel().cpu_stats.size());
  *words = *cpus * 9;
  *info = kernel().cpu_stats.data();
  ++kernel().held;
  return 0;
}
int vm_deallocate(unsigned /*task*/, const void* address, std::size_t size) {
  if (address != kernel().cpu_stats.data() || size != kernel().cpu_stats.size() * 36)
    std::abort();
  --kernel().held;
  return 0;
}

int system_get_sfi_window(std::uint64_t* window) {
  *window = kernel().sfi_window.value_or(0);
  return kernel().sfi_window ? 0 : fail(EPERM);
}
int sfi_get_class_offtime(std::uint32_t id, std::uint64_t* offtime) {
  *offtime = id;
  return id >= 1 && id <= 16 ? 0 : fail(EINVAL);
}

int proc_listallpids(int* pids, int size) {
  const std::vector<Kernel::Process>& all = kernel().processes;
  if (pids == nullptr)
    return static_cast<int>(all.size());
  const std::span listed = std::span(all).first(std::min(all.size(), size / sizeof(int)));
  std::ranges::transform(listed, pids, &Kernel::Process::pid);
  return static_cast<int>(listed.size());
}
int proc_pid_rusage(int pid, int flavor, std::uint64_t* usage) {
  if (inspectable(pid) == nullptr || flavor != 4)
    return fail(EPERM);
  for (int field = 0; field < 35; ++field)
    usage[2 + field] = 1000 * pid + field;
  return 0;
}
int proc_name(int pid, char* name, std::uint32_t size) {
  if (inspectable(pid) == nullptr || size < 32)
    return 0;
  return static_cast<int>(inspectable(pid)->name.copy(name, 32));
}
int proc_pidinfo(int pid, int flavor, std::uint64_t /*argument*/, std::uint64_t* info, int size) {
  if (flavor != 20 || size < 40)
    return 0;
  info[0] = 500 + pid;
  return 40;
}

} // extern "C"
