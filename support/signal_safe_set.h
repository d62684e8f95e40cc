#pragma once

#include <array>
#include <atomic>

namespace uncache {

/// The live objects of one kind, in a form that a signal handler may walk. Those beyond its capacity go unlisted.
template <typename T>
class SignalSafeSet {
public:
  void insert(const T* item) noexcept { replace(nullptr, item); }
  void erase(const T* item) noexcept { replace(item, nullptr); }

  void for_each(auto visit) const noexcept {
    for (const auto& slot : slots_)
      if (const T* item = slot.load())
        visit(*item);
  }

private:
  void replace(const T* from, const T* to) noexcept {
    for (auto& slot : slots_)
      if (const T* expected = from; slot.load() == from && slot.compare_exchange_strong(expected, to))
        return;
  }

  std::array<std::atomic<const T*>, 1024> slots_{};
};

} // namespace uncache
