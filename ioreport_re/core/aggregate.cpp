#include "ioreport_re/core/aggregate.h"

#include "support/error.h"

namespace ioreport {

void Aggregate::add(Channel channel) {
  if (!channel.has_id_and_type())
    throw uncache::Error("channel {} lacks an ID or a type", channel.name());
  Aggregate* branch = this;
  if (filing.by_driver)
    branch = &branch->drivers[channel.driver_name];
  if (filing.by_group && channel.group) {
    branch = &branch->groups[*channel.group];
    if (channel.subgroup)
      branch = &branch->groups[*channel.subgroup];
  }
  branch->channels.push_back(std::move(channel));
}

void Aggregate::merge(const Aggregate& other) {
  for (Channel& channel : other.flatten())
    add(std::move(channel));
}

std::size_t Aggregate::remove_if(const std::function<bool(const Channel&)>& unwanted) {
  std::size_t removed = std::erase_if(channels, unwanted);
  for (auto* branches : {&drivers, &groups}) {
    for (auto& [name, branch] : *branches)
      removed += branch.remove_if(unwanted);
    std::erase_if(*branches, [](const auto& named) { return named.second.size() == 0; });
  }
  return removed;
}

std::vector<Channel> Aggregate::flatten() const {
  std::vector<Channel> all = channels;
  for (const auto* branches : {&drivers, &groups})
    for (const auto& [name, branch] : *branches)
      all.append_range(branch.flatten());
  return all;
}

std::size_t Aggregate::size() const {
  std::size_t count = channels.size();
  for (const auto* branches : {&drivers, &groups})
    for (const auto& [name, branch] : *branches)
      count += branch.size();
  return count;
}

} // namespace ioreport
