#pragma once

#include <cstddef>
#include <functional>
#include <thread>

namespace uncache {

/// Runs `work`, which must not throw, on another core.
[[nodiscard]] std::jthread start_helper(std::function<void()> work);

/// Calls `job(0)` to `job(count - 1)` on all cores, starting them in that order. If one throws, no more start, and the
/// exception is rethrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job);

} // namespace uncache
