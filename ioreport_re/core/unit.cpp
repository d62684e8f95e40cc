#include "ioreport_re/core/unit.h"

#include "support/byte_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <string_view>

namespace ioreport {
namespace {

using uncache::bits;

constexpr std::uint64_t ten_to(int exponent) { return Unit::of(Quantity::none, exponent).word; }
constexpr std::uint64_t two_to(int exponent) {
  return static_cast<std::uint64_t>(exponent + Unit::exponent_bias) << 40;
}
constexpr std::uint64_t cardinal(std::uint64_t number) { return number << 48; }

struct ScaleName {
  std::uint64_t scale;
  std::string_view name;
};

// These are the whole label, whatever the quantity.
constexpr auto named_scales = std::to_array<ScaleName>({
    {ten_to(-9) | 1, "1Gticks"},
    {units::ticks_24mhz.scale(), "24Mticks"},
    {cardinal(1), "hwticks?"},
    {cardinal(2), "hwpage?"},
});

constexpr auto prefixes = std::to_array<ScaleName>({
    {0, ""},
    {ten_to(-12), "p"},
    {ten_to(-9), "n"},
    {ten_to(-6), "u"},
    {ten_to(-3), "m"},
    {ten_to(3), "k"},
    {ten_to(6), "M"},
    {ten_to(9), "G"},
    {ten_to(12), "T"},
    {two_to(10), "Ki"},
    {two_to(20), "Mi"},
    {two_to(30), "Gi"},
    {two_to(40), "Ti"},
    {two_to(13), "KiB"},
    {two_to(23), "MiB"},
    {two_to(33), "GiB"},
    {two_to(43), "TiB"},
    {two_to(13) | 4, "4Ki"},
    {two_to(13) | 8, "8Ki"},
});

std::optional<std::string_view> find_name(std::span<const ScaleName> names, std::uint64_t scale) {
  const auto found = std::ranges::find(names, scale, &ScaleName::scale);
  return found == names.end() ? std::nullopt : std::optional(found->name);
}

std::string_view symbol(Quantity quantity) {
  constexpr auto physical = std::to_array<std::string_view>({"", "s", "W", "J", "A", "V", "F", "H", "Hz", "b", "C"});
  if (const auto index = static_cast<std::size_t>(quantity); index < physical.size())
    return physical[index];
  if (quantity == Quantity::events)
    return "events";
  return quantity == Quantity::packets ? "packets" : "??";
}

void multiply(Unit::Ratio& ratio, double base, std::uint64_t biased_exponent) {
  if (biased_exponent == 0)
    return;
  const int exponent = static_cast<int>(biased_exponent) - Unit::exponent_bias;
  (exponent < 0 ? ratio.denominator : ratio.numerator) *= std::pow(base, std::abs(exponent));
}

} // namespace

std::optional<Unit::Ratio> Unit::ratio() const {
  if (bits(word, 48, 8) != 0)
    return std::nullopt;
  Ratio result;
  if (const std::uint64_t constant = bits(word, 0, 31); constant != 0)
    (bits(word, 31, 1) != 0 ? result.denominator : result.numerator) = static_cast<double>(constant);
  multiply(result, 10, bits(word, 32, 8));
  multiply(result, 2, bits(word, 40, 8));
  return result;
}

bool Unit::has_named_scale() const {
  return find_name(named_scales, scale()) || find_name(prefixes, scale()) || *this == units::bytes;
}

std::string Unit::label() const {
  if (const auto name = find_name(named_scales, scale()))
    return std::string(*name);
  if (*this == units::bytes)
    return "B";
  if (const auto prefix = find_name(prefixes, scale()))
    return std::format("{}{}", *prefix, quantity() == Quantity::data && scale() != 0 ? "" : symbol(quantity()));
  const std::optional<Ratio> size = ratio();
  const std::string factor = size ? std::format("{:g}", size->numerator / size->denominator) : "?";
  if (factor == "1")
    return std::string(symbol(quantity()));
  return quantity() == Quantity::none ? factor : std::format("{}*{}", factor, symbol(quantity()));
}

std::optional<double> convert(double value, Unit from, Unit to) {
  const std::optional<Unit::Ratio> source = from.ratio();
  const std::optional<Unit::Ratio> target = to.ratio();
  if (from.quantity() != to.quantity() || !source || !target)
    return std::nullopt;
  return value * source->numerator / source->denominator / target->numerator * target->denominator;
}

} // namespace ioreport
