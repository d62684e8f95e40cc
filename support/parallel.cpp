#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace uncache {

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
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < std::min<std::size_t>(count, std::thread::hardware_concurrency()); ++thread)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others)
    other.get();
}

} // namespace uncache
