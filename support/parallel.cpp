#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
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

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++)
        job(index);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      failure = failure ? failure : std::current_exception();
    }
  };
  const auto help = [&] {
    work();
    const std::scoped_lock placed(mutex); // a thread that has ended cannot be placed
  };

  std::vector<std::jthread> helpers;
  {
    const std::scoped_lock placing(mutex);
    while (helpers.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency()))
      keep_off_this_core(helpers.emplace_back(help));
  }
  work();
  helpers.clear();
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace uncache
