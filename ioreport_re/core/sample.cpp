#include "ioreport_re/core/sample.h"

#include "support/error.h"

#include <algorithm>

namespace ioreport {
namespace {

using uncache::Error;

bool learns_its_type(const Reading& reading) {
  return reading.channel().type.format == Format::invalid && !reading.elements().empty();
}

} // namespace

ChannelList::ChannelList(std::vector<Channel> channels) : channels_(std::move(channels)) {
  for (const Channel& channel : channels_)
    by_key_.emplace_back(channel.key, by_key_.size());
  std::ranges::sort(by_key_);
  for (const Channel& channel : channels_)
    first_twins_.push_back(*find(channel.key));
}

std::optional<std::size_t> ChannelList::find(ChannelKey key) const {
  const auto found = std::ranges::lower_bound(by_key_, std::pair(key, 0UZ));
  return found != by_key_.end() && found->first == key ? std::optional(found->second) : std::nullopt;
}

SharedChannels share(std::vector<Channel> channels) { return std::make_shared<ChannelList>(std::move(channels)); }

Sample::Sample(SharedChannels channels, std::vector<Element> elements)
    : channels_(std::move(channels)), elements_(std::move(elements)), runs_(channels_->channels().size()) {
  const std::span listed = channels_->channels();
  std::size_t expected = 0; // the kernel mostly keeps the order in which it was asked, which saves the search
  for (std::size_t first = 0; first < elements_.size();) {
    const Element& head = elements_[first];
    const std::uint32_t count = head.type.element_count;
    const std::optional<std::size_t> index = expected < listed.size() && listed[expected].key == head.key
                                                 ? channels_->first_twin(expected)
                                                 : channels_->find(head.key);
    if (index && count != 0 && runs_[*index].count == 0) {
      if (count > elements_.size() - first)
        throw Error("channel {} states {} elements, but the sample ends after {}", listed[*index].name(), count,
                    elements_.size() - first);
      runs_[*index] = {static_cast<std::uint32_t>(first), count};
      expected = *index + 1;
    }
    first += std::max(count, 1U);
  }
  for (std::size_t index = 0; index < runs_.size(); ++index)
    runs_[index] = runs_[channels_->first_twin(index)];
  if (std::ranges::any_of(readings(), learns_its_type))
    adopt_types();
}

void Sample::adopt_types() {
  std::vector<Channel> typed;
  for (const Reading reading : readings()) {
    typed.push_back(reading.channel());
    if (learns_its_type(reading))
      typed.back().type = reading.elements().front().type;
  }
  channels_ = share(std::move(typed));
}

Sample::Sample(SharedChannels channels, std::vector<Element> elements, std::vector<Run> runs)
    : channels_(std::move(channels)), elements_(std::move(elements)), runs_(std::move(runs)) {
  const auto fits = [&](Run run) { return std::size_t{run.first} + run.count <= elements_.size(); };
  if (runs_.size() != channels_->channels().size() || !std::ranges::all_of(runs_, fits))
    throw Error("a sample needs one run per channel, each within its {} elements", elements_.size());
}

std::optional<Reading> Sample::find(ChannelKey key) const {
  const std::optional<std::size_t> index = channels_->find(key);
  return index && runs_[*index].count != 0 ? std::optional((*this)[*index]) : std::nullopt;
}

Sample parse_sample(SharedChannels channels, std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(Element))
    throw Error("a sample of {} bytes holds no element", bytes.size());
  return {std::move(channels), copy_elements(bytes)};
}

std::vector<Element> copy_elements(std::span<const std::byte> bytes) {
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  const std::span target = std::as_writable_bytes(std::span(elements));
  std::ranges::copy(bytes.first(target.size()), target.begin());
  return elements;
}

} // namespace ioreport
