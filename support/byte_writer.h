#pragma once

#include "support/byte_view.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace uncache {

/// Builds little-endian binary data from front to back.
class ByteWriter {
public:
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(room_.data(), size_)); }
  void reserve(std::uint64_t size);

  template <typename... T>
    requires(std::is_trivially_copyable_v<T> && ...)
  void write(const T&... values) {
    (std::memcpy(extend(sizeof values), &values, sizeof values), ...);
  }

  /// Replaces bytes that were written before.
  template <typename T>
  void overwrite(std::uint64_t offset, const T& value) {
    overwrite_bytes(offset, {reinterpret_cast<const char*>(&value), sizeof value});
  }
  void overwrite_bytes(std::uint64_t offset, std::string_view text);

  void append(std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(extend(bytes.size())));
  }
  void zeros(std::uint64_t count) { std::memset(extend(count), 0, count); }
  void align(std::uint64_t alignment) { zeros(align_up(size(), alignment) - size()); }
  void c_string(std::string_view text) { *std::ranges::copy(text, extend(text.size() + 1)).out = '\0'; }

  void uleb(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
      write(static_cast<char>(value | 0x80));
    write(static_cast<char>(value));
  }

  void sleb(std::int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7)
      write(static_cast<char>(value | 0x80));
    write(static_cast<char>(value & 0x7F));
  }

private:
  /// Returns the new bytes. Appending to a standard container costs a call, and several times the work of a symbol.
  char* extend(std::uint64_t count) {
    if (count > room_.size() - size_) [[unlikely]]
      reserve(std::max(size_ + count, 2 * size_));
    return room_.data() + std::exchange(size_, size_ + count);
  }

  std::string room_;
  std::uint64_t size_ = 0;
};

} // namespace uncache
