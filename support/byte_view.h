#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace uncache {

static_assert(std::endian::native == std::endian::little, "the formats are little-endian, and are read by copying");

/// Borrowed, untrusted bytes: the one door to any input. A read outside them throws Error.
/// `name` says what they are, for that message, and must outlive the view.
class ByteView {
public:
  ByteView() = default;
  ByteView(std::span<const std::byte> bytes, const char* name) : bytes_(bytes), name_(name) {}

  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()}; }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] ByteView named(const char* name) const { return {bytes_, name}; }

  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t size) const {
    return offset <= bytes_.size() && size <= bytes_.size() - offset;
  }

  [[nodiscard]] ByteView slice(std::uint64_t offset, std::uint64_t size) const {
    if (!holds(offset, size)) [[unlikely]]
      fail(offset, size);
    return {{bytes_.data() + offset, size}, name_};
  }

  /// Everything from `offset` on.
  [[nodiscard]] ByteView from(std::uint64_t offset) const {
    return slice(offset, offset <= size() ? size() - offset : 0);
  }

  /// `count` entries of `entry_size` bytes. Call it before allocating for a count that came from the input.
  [[nodiscard]] ByteView table(std::uint64_t offset, std::uint64_t count, std::uint64_t entry_size) const {
    std::uint64_t total = 0;
    return slice(offset, __builtin_mul_overflow(count, entry_size, &total) ? UINT64_MAX : total);
  }

  template <typename T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] T read(std::uint64_t offset) const {
    T value;
    std::memcpy(&value, slice(offset, sizeof value).bytes_.data(), sizeof value);
    return value;
  }

  /// Starts fetching a byte that will soon be read. Strings in a cache's pools are each a miss in memory.
  void prefetch(std::uint64_t offset) const {
    if (offset < size())
      __builtin_prefetch(&bytes_[offset]);
  }

  /// The text up to the next NUL, or nothing if the view ends first.
  [[nodiscard]] std::optional<std::string_view> find_c_string(std::uint64_t offset) const {
    if (offset >= size())
      return std::nullopt;
    const char* start = text().data() + offset;
    const auto* end = static_cast<const char*>(std::memchr(start, 0, size() - offset));
    return end != nullptr ? std::optional(std::string_view(start, end)) : std::nullopt;
  }

  /// The text up to the next NUL, which must exist.
  [[nodiscard]] std::string_view c_string(std::uint64_t offset) const {
    const auto found = find_c_string(offset);
    if (!found) [[unlikely]]
      fail_unterminated(offset);
    return *found;
  }

  /// A field of `size` bytes that is padded with NULs.
  [[nodiscard]] std::string_view padded_string(std::uint64_t offset, std::uint64_t size) const {
    const std::string_view field = slice(offset, size).text();
    return field.substr(0, field.find('\0'));
  }

private:
  [[noreturn]] void fail(std::uint64_t offset, std::uint64_t size) const;
  [[noreturn]] void fail_unterminated(std::uint64_t offset) const;

  std::span<const std::byte> bytes_;
  const char* name_ = "data";
};

/// Reads a view from front to back.
class ByteCursor {
public:
  explicit ByteCursor(ByteView view, std::uint64_t offset = 0) : view_(view), offset_(offset) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] bool at_end() const { return offset_ >= view_.size(); }
  void skip(std::uint64_t size) { offset_ += view_.slice(offset_, size).size(); }

  template <typename T>
  T read() {
    const T value = view_.read<T>(offset_);
    offset_ += sizeof value;
    return value;
  }

  std::string_view c_string() {
    const std::string_view text = view_.c_string(offset_);
    offset_ += text.size() + 1;
    return text;
  }

  std::uint64_t uleb() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = read<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80)
        return value;
    }
    fail_overlong();
  }

  std::int64_t sleb() {
    const std::uint64_t start = offset_;
    const std::uint64_t value = uleb();
    const std::uint64_t unused = 64 - std::min<std::uint64_t>(64, 7 * (offset_ - start));
    return static_cast<std::int64_t>(value << unused) >> unused;
  }

private:
  [[noreturn]] void fail_overlong() const;

  ByteView view_;
  std::uint64_t offset_;
};

/// `count` bits of `word`, from bit `low` up.
constexpr std::uint64_t bits(std::uint64_t word, unsigned low, unsigned count) {
  return (word >> low) & ((std::uint64_t{1} << count) - 1);
}

/// The same field read as a signed number.
constexpr std::int64_t signed_bits(std::uint64_t word, unsigned low, unsigned count) {
  return static_cast<std::int64_t>(word << (64 - low - count)) >> (64 - count);
}

/// `alignment` is a power of two.
constexpr std::uint64_t align_down(std::uint64_t value, std::uint64_t alignment) { return value & ~(alignment - 1); }
constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return align_down(value + alignment - 1, alignment);
}

} // namespace uncache
