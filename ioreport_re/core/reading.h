#pragma once

#include "ioreport_re/core/channel.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace ioreport {

struct State {
  std::uint64_t id = 0;
  std::optional<std::uint64_t> transitions; ///< into this state
  std::optional<std::uint64_t> residency;   ///< in the channel's unit

  [[nodiscard]] std::optional<std::string> name() const { return printable_id(id); }
};

struct Bucket {
  std::optional<std::int64_t> hits;
  std::optional<std::int64_t> minimum;
  std::optional<std::int64_t> maximum;
  std::optional<std::int64_t> sum;
};

/// A view of one channel and its elements. An accessor gives nothing if the channel has another format, the index is
/// out of range, or the driver has no value. Numbers are in the channel's unit.
class Reading {
public:
  Reading(const Channel& channel, std::span<const Element> elements) : channel_(&channel), elements_(elements) {}

  [[nodiscard]] const Channel& channel() const { return *channel_; }
  /// Empty if the kernel did not report the channel.
  [[nodiscard]] std::span<const Element> elements() const { return elements_; }
  /// As the elements state it. States and buckets are readable only if the legend agrees, in format and in count.
  [[nodiscard]] Format format() const { return elements_.empty() ? Format::invalid : elements_.front().type.format; }

  [[nodiscard]] std::optional<std::int64_t> value() const;

  /// Four per element; those that pad the last one have no value.
  [[nodiscard]] std::size_t array_size() const;
  [[nodiscard]] std::optional<std::int64_t> array_value(std::size_t index) const;

  [[nodiscard]] std::size_t state_count() const { return count_of(Format::state); }
  [[nodiscard]] std::optional<State> state(std::size_t index) const;
  /// Whether every state's ID spells a name. If not they are numbered, and one that spells something does so by chance.
  [[nodiscard]] bool has_state_names() const;
  /// The last one, if several states have that ID.
  [[nodiscard]] std::optional<std::size_t> find_state(std::uint64_t id) const;
  /// The state whose element was updated last.
  [[nodiscard]] std::optional<std::size_t> current_state() const;
  /// Nothing if any state's residency is unknown.
  [[nodiscard]] std::optional<double> total_residency() const;
  /// The state's share of the total residency, from 0 to 1. Nothing if no time was counted.
  [[nodiscard]] std::optional<double> duty_cycle(std::size_t index) const;

  [[nodiscard]] std::size_t bucket_count() const { return count_of(Format::histogram); }
  [[nodiscard]] std::optional<Bucket> bucket(std::size_t index) const;
  /// The least and the greatest value that a histogram has seen.
  [[nodiscard]] std::optional<std::int64_t> minimum() const;
  [[nodiscard]] std::optional<std::int64_t> maximum() const;

private:
  [[nodiscard]] std::size_t count_of(Format wanted) const;

  const Channel* channel_;
  std::span<const Element> elements_;
};

} // namespace ioreport
