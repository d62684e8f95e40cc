#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace uncache {

/// Runs `work`, which must not throw, on another core.
[[nodiscard]] std::jthread start_thread(std::function<void()> work);

/// Work on another core. Destroying it waits for the work to end.
template <typename Result>
class Helper {
public:
  explicit Helper(std::function<Result()> work) {
    const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
    result_ = task->get_future();
    thread_ = start_thread([task] { (*task)(); });
  }

  /// Waits for the work's result, or rethrows its exception. Call it once.
  Result finish() { return result_.get(); }

private:
  std::future<Result> result_;
  std::jthread thread_;
};

/// Calls `job(0)` to `job(count - 1)` on all cores, starting them in that order. If one throws, no more start, and the
/// exception is rethrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job);

} // namespace uncache
