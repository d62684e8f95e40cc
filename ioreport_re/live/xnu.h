#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The kernel's structures and numbers, under xnu's own field names. On macOS xnu.cpp checks them against the SDK.
namespace ioreport::xnu {

// sys/sysctl.h. Asking for {0, 4, name...} gives the kind of a sysctl, and then its format.
inline constexpr std::array oid_format_query{0, 4};
inline constexpr std::size_t ctl_maxname = 12;
inline constexpr std::uint32_t ctltype_mask = 0xF;
inline constexpr std::uint32_t ctltype_string = 3;

// net/if_mib.h: CTL_NET, PF_LINK, NETLINK_GENERIC, IFMIB_IFALLDATA, any interface, IFDATA_GENERAL.
inline constexpr std::array all_interfaces_query{4, 18, 0, 3, 0, 1};

#pragma pack(push, 4)
struct IfData64 {
  std::array<std::byte, 24> description;
  std::uint64_t ifi_ipackets;
  std::uint64_t ifi_ierrors;
  std::uint64_t ifi_opackets;
  std::uint64_t ifi_oerrors;
  std::uint64_t ifi_collisions;
  std::uint64_t ifi_ibytes;
  std::uint64_t ifi_obytes;
  std::array<std::byte, 48> rest;
};
#pragma pack(pop)

struct IfMibData {
  std::array<char, 16> ifmd_name;
  std::array<std::uint32_t, 9> flags_and_queue;
  IfData64 ifmd_data;
};
static_assert(sizeof(IfMibData) == 180);

// mach/arm/processor_info.h
inline constexpr int processor_cpu_stat_flavor = 0x1000'0003;
struct ProcessorCpuStat {
  std::uint32_t irq_ex_cnt;
  std::uint32_t ipi_cnt;
  std::uint32_t timer_cnt;
  std::array<std::uint32_t, 6> exceptions;
};

// sys/resource.h. The times are in ticks of mach_absolute_time, although their names do not say so.
inline constexpr int rusage_info_v4_flavor = 4;
struct RusageInfoV4 {
  std::array<std::uint8_t, 16> ri_uuid;
  std::uint64_t ri_user_time;
  std::uint64_t ri_system_time;
  std::uint64_t ri_pkg_idle_wkups;
  std::uint64_t ri_interrupt_wkups;
  std::uint64_t ri_pageins;
  std::array<std::uint64_t, 3> memory;
  std::uint64_t ri_proc_start_abstime;
  std::array<std::uint64_t, 7> exit_and_children;
  std::uint64_t ri_diskio_bytesread;
  std::uint64_t ri_diskio_byteswritten;
  std::array<std::uint64_t, 11> qos_and_billing;
  std::uint64_t ri_instructions;
  std::uint64_t ri_cycles;
  std::array<std::uint64_t, 4> rest;
};

// sys/proc_info_private.h, which is not in the SDK.
inline constexpr int proc_pidcoalitioninfo_flavor = 20;
struct ProcPidCoalitionInfo {
  std::array<std::uint64_t, 2> coalition_id; ///< the resource coalition, then the jetsam one
  std::array<std::uint64_t, 3> reserved;
};

// mach/sfi_class.h. Class 0 is "unspecified", and cannot be asked for.
inline constexpr std::uint32_t sfi_class_count = 17;

} // namespace ioreport::xnu
