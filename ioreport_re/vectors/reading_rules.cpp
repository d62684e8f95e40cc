// The inputs on which Apple's library misreads a channel or a unit.

#include "ioreport_re/vectors/rule_families.h"

#include <array>
#include <cmath>
#include <utility>

namespace ioreport::vectors {
namespace {

/// Whether the function is one of these, and `test` is true of a channel that it reads.
bool reads_a_channel(const Call& call, std::initializer_list<std::string_view> functions,
                     bool (*test)(const Reading&)) {
  if (!is_one_of(call, functions))
    return false;
  const std::vector<ChannelData> channels =
      call["channel"].is_null() ? nested_channels(call["samples"]) : std::vector{to_channel(call["channel"])};
  return std::ranges::any_of(channels, test, &ChannelData::reading);
}

bool has_buckets_without_bounds(const Reading& reading) {
  const std::size_t bounded = reading.channel().bucket_bounds().size();
  return bounded != 0 && bounded < reading.bucket_count();
}

bool reads_out_of_bounds(const Call& call) {
  if (reads_a_channel(call, {"SampleCopyDescription", "CreateSamplesProcessed"}, has_buckets_without_bounds))
    return true;
  if (call["index"].is_null() || is_one_of(call, {"ArrayGetValueAtIndex", "StateGetNameForIndex"}))
    return false;
  const int index = call["index"].get<int>();
  const ChannelData data = to_channel(call["channel"]);
  if (call.function().starts_with("State"))
    return index != 0 && std::cmp_equal(index, data.reading().state_count());
  const std::size_t count = call.function() == "HistogramGetBucketBounds" ? data.channel.bucket_bounds().size()
                                                                          : data.reading().bucket_count();
  return count != 0 && (index < 0 || std::cmp_equal(index, count));
}

bool has_unnamed_scale(const Call& call) {
  return reads_a_channel(
      call, {"ChannelGetUnitLabel", "ChannelCopyDescription", "SampleCopyDescription", "CreateSamplesProcessed"},
      [](const Reading& reading) { return !reading.channel().unit.value_or(Unit{}).has_named_scale(); });
}

bool overflows_a_scale(const Call& call) {
  const auto overflows = [](Unit unit) {
    const Unit::Ratio ratio = unit.ratio().value_or(Unit::Ratio{});
    return std::max(ratio.numerator, ratio.denominator) >= 0x1p64;
  };
  return call.function() == "ScaleValue" && (overflows({call.word("from")}) || overflows({call.word("to")}));
}

bool sums_residency_wrongly(const Call& call) {
  return reads_a_channel(call, {"StateGetDutyCycle", "SampleCopyDescription", "CreateSamplesProcessed"},
                         [](const Reading& reading) {
                           return reading.state_count() != 0 && reading.total_residency().value_or(INFINITY) >= 0x1p64;
                         });
}

bool overflows(const HistogramSegment& segment) {
  const double base = segment.base_bucket_width;
  const double count = segment.segment_bucket_count;
  return count >= 0x1p31 || (segment.scale_flag != 0 ? std::pow(base, count) >= 0x1p63 : base * count >= 0x1p32);
}

bool has_odd_segments(const Call& call) {
  return reads_a_channel(call, {"HistogramGetBucketBounds", "SampleCopyDescription", "CreateSamplesProcessed"},
                         [](const Reading& reading) {
                           const std::span segments = reading.channel().segments;
                           const auto is_empty = [](HistogramSegment one) { return one.segment_bucket_count == 0; };
                           return std::ranges::any_of(segments, overflows) ||
                                  (!segments.empty() && std::ranges::all_of(segments, is_empty));
                         });
}

bool is_unreadable(const Reading& reading) {
  const Format format = reading.channel().type.format;
  return (format == Format::state && reading.state_count() == 0) ||
         (format == Format::histogram && (reading.bucket_count() == 0 || reading.channel().bucket_bounds().empty()));
}

bool lacks_a_number(const Element& element) {
  const auto& values = element.values;
  switch (element.type.format) {
  case Format::simple:
    return values[slot::value] == no_value;
  case Format::state:
    return values[slot::transitions] == no_value;
  case Format::histogram:
    return values[slot::hits] != 0 && std::ranges::contains(values, no_value);
  default:
    return false;
  }
}

bool shows_no_value_as_a_number(const Call& call) {
  return reads_a_channel(call, {"SampleCopyDescription", "CreateSamplesProcessed"}, is_unreadable) ||
         reads_a_channel(call, {"SampleCopyDescription"}, [](const Reading& reading) {
           return std::ranges::any_of(reading.elements(), lacks_a_number);
         });
}

bool has_non_ascii_name(const Call& call) {
  return reads_a_channel(call, {"SampleCopyDescription"}, [](const Reading& reading) {
    return std::ranges::any_of(reading.channel().name(), [](unsigned char byte) { return byte >= 0x80; });
  });
}

} // namespace

std::span<const SkipRule> reading_rules() {
  static constexpr auto rules = std::to_array<SkipRule>({
      {"out-of-bounds", "Apple reads before the first element or after the last", reads_out_of_bounds},
      {"unnamed-scale", "Apple labels a scale that has no prefix as the base unit", has_unnamed_scale},
      {"scale-overflow", "Apple's scale factors wrap at 64 bits", overflows_a_scale},
      {"residency-sum", "Apple's sum of residencies wraps, or takes in the mark for no value", sums_residency_wrongly},
      {"bucket-overflow", "Apple accepts bucket bounds that wrap, and segments without buckets", has_odd_segments},
      {"no-value-as-number", "Apple shows a value that is missing as a number", shows_no_value_as_a_number},
      {"non-ascii-name", "Apple describes a channel by its ID if its name is not ASCII", has_non_ascii_name},
  });
  return rules;
}

} // namespace ioreport::vectors
