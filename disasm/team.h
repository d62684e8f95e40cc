#pragma once

#include "macho/image.h"
#include "support/parallel.h"

#include <algorithm>
#include <deque>
#include <span>
#include <thread>
#include <vector>

namespace uncache::disasm {

/// Spreads the functions of one image over all cores, each with a `Worker` of its own: an Analysis or a Lister.
template <typename Worker>
class Team {
public:
  explicit Team(const macho::Image& image) : image_(&image) { workers_.emplace_back(image); }

  /// For work on the calling thread.
  [[nodiscard]] Worker& lead() { return workers_.front(); }

  /// `work(worker, index, results)` appends what it makes of `functions[index]` to a container. `take(results)` gets
  /// those in the functions' order, on the calling thread.
  template <typename Results>
  void for_each(std::span<const Range> functions, const auto& work, const auto& take) {
    const std::vector<std::size_t> bounds = split_into_jobs(functions);
    const std::size_t jobs = bounds.size() - 1;
    while (workers_.size() < std::min<std::size_t>(jobs, std::thread::hardware_concurrency()))
      workers_.emplace_back(*image_);
    std::vector<Results> results(workers_.size());
    for (std::size_t first = 0; first < jobs; first += workers_.size()) {
      const std::size_t count = std::min(workers_.size(), jobs - first);
      parallel_for(count, [&](std::size_t job) {
        Results own = std::move(results[job]); // neighbours in the vector would share a cache line
        own.clear();
        for (std::size_t index = bounds[first + job]; index < bounds[first + job + 1]; ++index)
          work(workers_[job], index, own);
        results[job] = std::move(own);
      });
      for (const Results& some : std::span(results).first(count))
        take(some);
    }
  }

private:
  /// The bounds of runs of whole functions, each worth handing to a thread.
  static std::vector<std::size_t> split_into_jobs(std::span<const Range> functions) {
    constexpr std::uint64_t bytes_per_job = 128 << 10;
    std::vector<std::size_t> bounds{0};
    for (std::uint64_t index = 0, size = 0; index < functions.size();) {
      size += functions[index++].size;
      if (size >= bytes_per_job || index == functions.size()) {
        bounds.push_back(index);
        size = 0;
      }
    }
    return bounds;
  }

  const macho::Image* image_;
  std::deque<Worker> workers_;
};

} // namespace uncache::disasm
