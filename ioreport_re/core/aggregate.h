#pragma once

#include "ioreport_re/core/channel.h"

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ioreport {

/// Channels gathered from several places, in a tree by driver and group if `filing` says so.
struct Aggregate {
  /// With both, the driver comes first. A subgroup is a branch of its group; a channel without a group stays above.
  struct Filing {
    bool by_driver = false;
    bool by_group = false;
  };

  Filing filing{};
  std::vector<Channel> channels{};
  std::map<std::string, Aggregate> drivers{};
  std::map<std::string, Aggregate> groups{};

  /// Throws Error if the channel's ID or type has no value.
  void add(Channel channel);
  /// Adds every channel of `other`, those that are here already too.
  void merge(const Aggregate& other);
  /// Also removes the branches that this leaves empty. Returns how many channels went.
  std::size_t remove_if(const std::function<bool(const Channel&)>& unwanted);

  /// Its own channels, then those of the drivers, then those of the groups, with branches in order of name.
  [[nodiscard]] std::vector<Channel> flatten() const;
  [[nodiscard]] std::size_t size() const;
};

} // namespace ioreport
