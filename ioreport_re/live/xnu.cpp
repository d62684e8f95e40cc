#include "ioreport_re/live/xnu.h"

#ifdef __APPLE__
#include <mach/mach.h>
#include <net/if.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/sysctl.h>

#define SAME_OFFSET(ours, theirs, field) static_assert(offsetof(ours, field) == offsetof(struct theirs, field))

namespace ioreport::xnu {

static_assert(ctl_maxname == CTL_MAXNAME && ctltype_mask == CTLTYPE && ctltype_string == CTLTYPE_STRING);
static_assert(all_interfaces_query[0] == CTL_NET && all_interfaces_query[1] == PF_LINK);

static_assert(sizeof(IfData64) == sizeof(if_data64) && alignof(IfData64) == alignof(if_data64));
SAME_OFFSET(IfData64, if_data64, ifi_ipackets);
SAME_OFFSET(IfData64, if_data64, ifi_opackets);
SAME_OFFSET(IfData64, if_data64, ifi_ibytes);
SAME_OFFSET(IfData64, if_data64, ifi_obytes);

#ifdef __arm64__
static_assert(processor_cpu_stat_flavor == PROCESSOR_CPU_STAT);
static_assert(sizeof(ProcessorCpuStat) == sizeof(processor_cpu_stat));
SAME_OFFSET(ProcessorCpuStat, processor_cpu_stat, irq_ex_cnt);
SAME_OFFSET(ProcessorCpuStat, processor_cpu_stat, ipi_cnt);
SAME_OFFSET(ProcessorCpuStat, processor_cpu_stat, timer_cnt);
#endif

static_assert(rusage_info_v4_flavor == RUSAGE_INFO_V4 && sizeof(RusageInfoV4) == sizeof(rusage_info_v4));
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_user_time);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_system_time);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_pkg_idle_wkups);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_interrupt_wkups);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_pageins);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_proc_start_abstime);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_diskio_bytesread);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_diskio_byteswritten);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_instructions);
SAME_OFFSET(RusageInfoV4, rusage_info_v4, ri_cycles);

} // namespace ioreport::xnu
#endif
