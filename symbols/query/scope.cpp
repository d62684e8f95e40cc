#include "symbols/query/scope.h"

#include "support/parallel.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace uncache::symbols {

void Scope::run(const std::function<void(std::size_t, const macho::Image&)>& work,
                const std::function<void(std::size_t)>& take) {
  if (image_ != nullptr) {
    in_context(image_->name(), [&] { work(0, *image_); });
    return take(0);
  }
  std::mutex mutex;
  std::vector<std::optional<std::string>> outcomes(size()); // once done: the fault, or an empty string
  std::size_t taken = 0;
  parallel_for(size(), [&](std::size_t index) {
    std::string fault;
    try {
      work(index, cache_->image(index));
    } catch (const macho::UnreadableFile& error) {
      fault = error.what(); // the same for all images of that file
    } catch (const Error& error) {
      fault = std::format("{}: {}", cache_->entries()[index].path, error.what());
    }
    const std::scoped_lock lock(mutex);
    outcomes[index] = std::move(fault);
    while (taken < size() && outcomes[taken]) {
      const std::string outcome = *std::exchange(outcomes[taken], std::nullopt); // if `take` throws, none follows it
      if (outcome.empty())
        take(taken);
      else if (!std::ranges::contains(faults_, outcome))
        faults_.push_back(outcome);
      ++taken;
    }
  });
}

} // namespace uncache::symbols
