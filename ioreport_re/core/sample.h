#pragma once

#include "ioreport_re/core/reading.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

namespace ioreport {

/// A fixed list of channels, which every sample of them shares.
class ChannelList {
public:
  explicit ChannelList(std::vector<Channel> channels);

  [[nodiscard]] std::span<const Channel> channels() const { return channels_; }
  /// The first channel with that key.
  [[nodiscard]] std::optional<std::size_t> find(ChannelKey key) const;
  /// The first channel that has the key of channel `index`: nearly always that channel itself.
  [[nodiscard]] std::size_t first_twin(std::size_t index) const { return first_twins_[index]; }

private:
  std::vector<Channel> channels_;
  std::vector<std::pair<ChannelKey, std::size_t>> by_key_;
  std::vector<std::size_t> first_twins_;
};

using SharedChannels = std::shared_ptr<const ChannelList>;
[[nodiscard]] SharedChannels share(std::vector<Channel> channels);

/// The counters of some channels at one moment, in one flat buffer.
class Sample {
public:
  /// Where a channel's elements lie in the buffer.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  /// Finds each channel in `elements`, a buffer as the kernel fills it: runs in any order, each as long as its first
  /// element says. Throws Error if the run of one of `channels` is cut short.
  /// If a channel has no format it takes the type of its elements, in a copy of the list.
  Sample(SharedChannels channels, std::vector<Element> elements);
  /// For elements whose runs are already known, one per channel.
  Sample(SharedChannels channels, std::vector<Element> elements, std::vector<Run> runs);

  [[nodiscard]] const SharedChannels& channels() const { return channels_; }
  [[nodiscard]] std::span<const Element> elements() const { return elements_; }

  /// One reading per channel, in the order of the list. Those that the buffer lacks have no elements.
  [[nodiscard]] std::size_t size() const { return runs_.size(); }
  [[nodiscard]] Reading operator[](std::size_t index) const {
    return {channels_->channels()[index], elements().subspan(runs_[index].first, runs_[index].count)};
  }
  [[nodiscard]] auto readings() const {
    return std::views::iota(0UZ, size()) | std::views::transform([this](std::size_t index) { return (*this)[index]; });
  }
  /// Nothing unless the channel is listed and has elements.
  [[nodiscard]] std::optional<Reading> find(ChannelKey key) const;

private:
  void adopt_types();

  SharedChannels channels_;
  std::vector<Element> elements_;
  std::vector<Run> runs_;
};

/// A sample from the kernel's own bytes. Throws Error if they hold no element.
[[nodiscard]] Sample parse_sample(SharedChannels channels, std::span<const std::byte> bytes);

/// The whole elements at the start of `bytes`.
[[nodiscard]] std::vector<Element> copy_elements(std::span<const std::byte> bytes);

} // namespace ioreport
