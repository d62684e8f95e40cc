#pragma once

#include <atomic>
#include <memory>

namespace uncache {

/// A value that is made on first use, from any thread. Threads that race may each make one; the first is kept.
template <typename T>
class Lazy {
public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  const T& get(auto make) const {
    const T* value = value_.load(std::memory_order_acquire);
    if (value != nullptr) [[likely]]
      return *value;
    std::unique_ptr<const T> made(new T(make())); // make_unique would need T to be movable
    return value_.compare_exchange_strong(value, made.get()) ? *made.release() : *value;
  }

private:
  mutable std::atomic<const T*> value_ = nullptr;
};

} // namespace uncache
