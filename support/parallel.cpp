#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace uncache {
namespace {

/// In a virtual machine, Linux may start a thread on its parent's core and leave it there for 100 ms, with others idle.
void keep_off_this_core([[maybe_unused]] std::jthread& thread) {
#ifdef __linux__
  cpu_set_t cores;
  if (const int here = ::sched_getcpu(); here >= 0 && ::sched_getaffinity(0, sizeof cores, &cores) == 0) {
    CPU_CLR(here, &cores);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores); // changes nothing if none is left
  }
#endif
}

} // namespace

std::jthread start_thread(std::function<void()> work) {
  const auto placing = std::make_shared<std::mutex>();
  const std::scoped_lock lock(*placing);
  std::jthread helper([work = std::move(work), placing] {
    work();
    const std::scoped_lock placed(*placing); // a thread that has ended cannot be placed
  });
  keep_off_this_core(helper);
  return helper;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++)
        job(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<Helper<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency()))
    helpers.emplace_back(work);
  work();
  for (Helper<void>& helper : helpers)
    helper.finish();
}

} // namespace uncache
