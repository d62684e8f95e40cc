#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ioreport {

enum class Quantity : std::uint8_t {
  none = 0,
  time = 1,
  power = 2,
  energy = 3,
  current = 4,
  voltage = 5,
  capacitance = 6,
  inductance = 7,
  frequency = 8,
  data = 9, ///< the base unit is the bit
  temperature = 10,
  events = 100,
  packets = 101,
  instructions = 102,
};

/// IOReportUnit: a quantity in the top byte, and below it the scale, which relates one count to the base unit.
struct Unit {
  std::uint64_t word = 0;

  /// Seconds, joules, watts and so on, times a power of ten.
  static constexpr Unit of(Quantity quantity, int power_of_ten = 0) {
    const auto exponent = static_cast<std::uint64_t>(power_of_ten == 0 ? 0 : power_of_ten + exponent_bias);
    return {(static_cast<std::uint64_t>(quantity) << 56) | (exponent << 32)};
  }

  [[nodiscard]] constexpr Quantity quantity() const { return static_cast<Quantity>(word >> 56); }
  [[nodiscard]] constexpr std::uint64_t scale() const { return word & 0x00FF'FFFF'FFFF'FFFF; }

  /// One count is `numerator / denominator` base units.
  struct Ratio {
    double numerator = 1;
    double denominator = 1;
  };
  /// Nothing if the size of a count depends on the machine, as that of a page or a hardware tick does.
  [[nodiscard]] std::optional<Ratio> ratio() const;

  /// Such as "mJ" or "24Mticks". A scale that has no prefix is spelled out: "0.01*J".
  [[nodiscard]] std::string label() const;
  [[nodiscard]] bool has_named_scale() const;

  friend bool operator==(Unit, Unit) = default;

  static constexpr int exponent_bias = 127;
};

namespace units {
inline constexpr Unit seconds = Unit::of(Quantity::time);
inline constexpr Unit nanoseconds = Unit::of(Quantity::time, -9);
inline constexpr Unit ticks_24mhz{0x0100'0079'8000'0018};
inline constexpr Unit watts = Unit::of(Quantity::power);
inline constexpr Unit joules = Unit::of(Quantity::energy);
inline constexpr Unit millijoules = Unit::of(Quantity::energy, -3);
inline constexpr Unit microjoules = Unit::of(Quantity::energy, -6);
inline constexpr Unit nanojoules = Unit::of(Quantity::energy, -9);
inline constexpr Unit bytes{0x0900'8200'0000'0000};
} // namespace units

/// Nothing if the quantities differ or either unit has no ratio.
[[nodiscard]] std::optional<double> convert(double value, Unit from, Unit to);

} // namespace ioreport
