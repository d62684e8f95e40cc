#pragma once

#include "dsc/cache.h"
#include "macho/image.h"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace uncache::symbols {

/// The images that a question is about: one, or all of a cache.
/// In a cache, an image that cannot be read is passed over and noted in `faults`. Alone, it throws, with its name.
class Scope {
public:
  explicit Scope(const macho::Image& image) : image_(&image) {}
  explicit Scope(const dsc::Cache& cache) : cache_(&cache) {}

  [[nodiscard]] const macho::AddressSpace& space() const { return image_ != nullptr ? image_->space() : *cache_; }
  /// Null for a whole cache.
  [[nodiscard]] const macho::Image* sole_image() const { return image_; }
  /// For messages: the image's name, or "the cache".
  [[nodiscard]] std::string_view name() const { return image_ != nullptr ? image_->name() : "the cache"; }
  /// Each names an image or file and what is wrong with it, once.
  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

  /// Calls `work(image)` on all cores, and `take(result)` for one image at a time, in the cache's order.
  /// A result is dropped once it is taken.
  template <typename Work>
  void for_each(Work work, auto take) {
    std::vector<std::optional<std::invoke_result_t<Work&, const macho::Image&>>> results(size());
    run([&](std::size_t index, const macho::Image& image) { results[index].emplace(work(image)); },
        [&](std::size_t index) {
          take(std::move(*results[index]));
          results[index].reset();
        });
  }

private:
  [[nodiscard]] std::size_t size() const { return image_ != nullptr ? 1 : cache_->entries().size(); }
  void run(const std::function<void(std::size_t, const macho::Image&)>& work,
           const std::function<void(std::size_t)>& take);

  const macho::Image* image_ = nullptr;
  const dsc::Cache* cache_ = nullptr;
  std::vector<std::string> faults_;
};

} // namespace uncache::symbols
