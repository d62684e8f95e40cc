#include "ioreport_re/core/selection.h"

namespace ioreport {

bool Selection::matches(const Channel& channel) const {
  return (!group || group == channel.group) && (!subgroup || subgroup == channel.subgroup) &&
         (!categories || (*categories & channel.type.categories) != 0) && (!format || format == channel.type.format) &&
         (!unit || unit == channel.unit.value_or(Unit{no_value}));
}

std::vector<Channel> select(std::vector<Channel> channels, const Selection& selection) {
  std::erase_if(channels, [&](const Channel& channel) { return !selection.matches(channel); });
  return channels;
}

} // namespace ioreport
