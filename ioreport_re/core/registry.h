#pragma once

#include "ioreport_re/core/channel.h"
#include "ioreport_re/core/service.h"

#include <string>
#include <vector>

// Finding channels in the legends that drivers publish in the I/O Registry.
namespace ioreport {

/// Such as "AppleMCC <id 0x1000002df>".
[[nodiscard]] std::string driver_name(const Service& driver);

/// The channels of one driver: none if its legend is not public. Throws Error if the legend is ill-formed.
[[nodiscard]] std::vector<Channel> driver_channels(const Service& driver);

struct Catalogue {
  std::vector<Channel> channels;
  std::vector<std::string> problems; ///< why each driver that could not be read was left out
};

/// The channels of every driver with a public legend.
[[nodiscard]] Catalogue all_channels(IoKit& iokit);

/// A channel that is in no legend. Without a type, it takes that of its elements when it is sampled.
[[nodiscard]] Channel unlisted_channel(const Service& driver, std::uint64_t channel_id);

} // namespace ioreport
