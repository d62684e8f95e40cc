#pragma once

#include "ioreport_re/core/element.h"
#include "ioreport_re/core/unit.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ioreport {

/// IOHistogramSegmentConfig: a stretch of buckets whose ends are multiples, or powers, of one number.
struct HistogramSegment {
  std::uint32_t base_bucket_width = 0;
  std::uint32_t scale_flag = 0; ///< powers unless it is 0
  std::uint32_t segment_idx = 0;
  std::uint32_t segment_bucket_count = 0;

  friend bool operator==(HistogramSegment, HistogramSegment) = default;
};
static_assert(sizeof(HistogramSegment) == 16);

struct BucketBounds {
  std::int64_t lower = 0;
  std::int64_t upper = 0;
};

/// One channel, as its driver's legend describes it.
struct Channel {
  ChannelKey key;
  ChannelType type;
  std::string driver_name{}; ///< such as "AppleMCC <id 0x1000002df>"
  std::optional<std::string> legend_name{};
  std::optional<std::string> group{};
  std::optional<std::string> subgroup{};
  std::optional<Unit> unit{};
  std::vector<HistogramSegment> segments{};

  [[nodiscard]] bool has_id_and_type() const { return known(key.channel_id) && known(type.word()); }

  /// The legend's name, else what the ID spells, else "<unknown>". Drivers pad some names with spaces.
  [[nodiscard]] std::string name() const;

  /// The buckets that the segments describe. Empty unless they rise strictly from 0 and fit the element count.
  [[nodiscard]] std::vector<BucketBounds> bucket_bounds() const;

  friend bool operator==(const Channel&, const Channel&) = default;
};

} // namespace ioreport
