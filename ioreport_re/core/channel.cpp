#include "ioreport_re/core/channel.h"

namespace ioreport {

std::string Channel::name() const {
  return legend_name ? *legend_name : printable_id(key.channel_id).value_or("<unknown>");
}

std::vector<BucketBounds> Channel::bucket_bounds() const {
  if (type.format != Format::histogram)
    return {};
  std::vector<BucketBounds> bounds;
  for (const HistogramSegment& segment : segments) {
    const std::int64_t base = segment.base_bucket_width;
    std::int64_t upper = segment.scale_flag != 0 ? 1 : 0;
    for (std::uint32_t bucket = 0; bucket < segment.segment_bucket_count; ++bucket) {
      const std::int64_t lower = bounds.empty() ? 0 : bounds.back().upper;
      const bool overflowed = segment.scale_flag != 0 ? __builtin_mul_overflow(upper, base, &upper)
                                                      : __builtin_add_overflow(upper, base, &upper);
      if (overflowed || upper <= lower || bounds.size() == type.element_count)
        return {};
      bounds.push_back({lower, upper});
    }
  }
  return bounds;
}

} // namespace ioreport
