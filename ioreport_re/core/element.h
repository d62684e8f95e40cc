#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What the kernel writes, as xnu's IOKit/IOReportTypes.h and IOKernelReportStructs.h lay it out.
namespace ioreport {

/// kIOReportInvalidValue: "no value", in any 64-bit field.
inline constexpr std::uint64_t no_value = 0x8000'0000'0000'0000;

constexpr std::optional<std::uint64_t> known(std::uint64_t field) {
  return field == no_value ? std::nullopt : std::optional(field);
}

/// Drivers may state other numbers; nothing can be read from such a channel.
enum class Format : std::uint8_t { invalid = 0, simple = 1, state = 2, histogram = 3, array = 4 };

/// "simple", "state", "histogram", "array" or "unknown".
[[nodiscard]] std::string_view format_name(Format format);

/// IOReportChannelType, the "type word".
struct ChannelType {
  Format format = Format::invalid;
  std::uint8_t reserved = 0;
  std::uint16_t categories = 0;
  std::uint16_t element_count = 0;
  std::int16_t element_index = 0;

  static constexpr ChannelType from_word(std::uint64_t word) { return std::bit_cast<ChannelType>(word); }
  [[nodiscard]] constexpr std::uint64_t word() const { return std::bit_cast<std::uint64_t>(*this); }
  friend bool operator==(ChannelType, ChannelType) = default;
};

/// What identifies a channel. Names and positions do not: one machine can list a name twice.
struct ChannelKey {
  std::uint64_t driver_id = 0; ///< the driver's registry entry ID
  std::uint64_t channel_id = 0;

  friend auto operator<=>(ChannelKey, ChannelKey) = default;
};

/// Where each format keeps its fields in Element::values. An array keeps four of its values there.
namespace slot {
inline constexpr std::size_t value = 0;
inline constexpr std::size_t state_id = 0, transitions = 1, residency = 2, last_entry = 3;
inline constexpr std::size_t hits = 0, minimum = 1, maximum = 2, sum = 3;
} // namespace slot

/// IOReportElement: a simple value, one state, one bucket, or four values of an array.
struct Element {
  ChannelKey key;
  ChannelType type;
  std::uint64_t timestamp = 0; ///< mach_absolute_time when the driver last updated the element
  std::array<std::uint64_t, 4> values{};

  friend bool operator==(const Element&, const Element&) = default;
};
static_assert(sizeof(Element) == 64);

/// Many channel and state IDs spell a name in ASCII, most significant byte first. Zero bytes are padding.
[[nodiscard]] std::optional<std::string> printable_id(std::uint64_t id);

} // namespace ioreport
