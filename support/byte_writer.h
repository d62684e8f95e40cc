#pragma once

#include "support/byte_view.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace uncache {

/// Builds little-endian binary data from front to back.
class ByteWriter {
public:
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(bytes_)); }
  void reserve(std::uint64_t size) { bytes_.reserve(size); }

  template <typename... T>
    requires(std::is_trivially_copyable_v<T> && ...)
  void write(const T&... values) {
    (append(std::as_bytes(std::span(&values, 1))), ...);
  }

  /// Replaces bytes that were written before.
  template <typename T>
  void overwrite(std::uint64_t offset, const T& value) {
    overwrite_bytes(offset, {reinterpret_cast<const char*>(&value), sizeof value});
  }
  void overwrite_bytes(std::uint64_t offset, std::string_view bytes) { bytes_.replace(offset, bytes.size(), bytes); }

  void append(std::span<const std::byte> bytes) {
    bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  void zeros(std::uint64_t count) { bytes_.append(count, '\0'); }
  void align(std::uint64_t alignment) { zeros(align_up(size(), alignment) - size()); }

  void c_string(std::string_view text) {
    bytes_ += text;
    bytes_ += '\0';
  }

  void uleb(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
      bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  void sleb(std::int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7)
      bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value & 0x7F);
  }

private:
  std::string bytes_;
};

} // namespace uncache
