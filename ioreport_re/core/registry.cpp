#include "ioreport_re/core/registry.h"

#include "ioreport_re/core/legend.h"
#include "support/error.h"

#include <algorithm>
#include <iterator>

namespace ioreport {

using uncache::Error;

std::string driver_name(const Service& driver) {
  const std::uint64_t id = driver.id();
  return std::format("{} <id {:#x}>", driver.name(), id);
}

Channel unlisted_channel(const Service& driver, std::uint64_t channel_id) {
  return {.key = {driver.id(), channel_id}, .driver_name = driver_name(driver)};
}

std::vector<Channel> driver_channels(const Service& driver) {
  const std::string name = driver_name(driver);
  if (!driver.property(legend_key::is_public))
    return {};
  const std::optional<Property> legend = driver.property(legend_key::legend);
  if (!legend)
    throw Error("{} has no legend", name);
  return parse_legend(*legend, driver.id(), name);
}

Catalogue all_channels(IoKit& iokit) {
  const Property is_public{Property::Dictionary{{legend_key::is_public, {true}}}};
  // In the head of the loop, GCC 16 would leak the braced list if the call threw.
  const std::vector<Service> drivers = find_services(iokit, {{"IOPropertyMatch", is_public}});
  Catalogue catalogue;
  for (const Service& driver : drivers) {
    try {
      std::ranges::move(driver_channels(driver), std::back_inserter(catalogue.channels));
    } catch (const Error& error) {
      catalogue.problems.emplace_back(error.what());
    }
  }
  return catalogue;
}

} // namespace ioreport
