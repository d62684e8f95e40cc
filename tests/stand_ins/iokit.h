#pragma once

#include "ioreport_re/core/element.h"
#include "ioreport_re/core/iokit.h"
#include "tests/stand_ins/core_foundation.h"

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

// An IOKit whose registry a test fills in. It counts ports, and aborts on one that is dead or of the wrong kind.
namespace stand_in {

using ioreport::IoResult;
using ioreport::MethodCall;
using ioreport::MethodReply;

inline constexpr ioreport::IoStatus bad_argument = 0xE00002C2;
inline constexpr ioreport::IoStatus unsupported = 0xE00002C7;

/// The driver's end of one connection.
class UserClient {
public:
  virtual ~UserClient() = default;
  virtual IoResult<MethodReply> call(const MethodCall& method) = 0;
  virtual IoResult<std::span<const std::byte>> memory(std::uint32_t /*type*/) { return std::unexpected(unsupported); }
};

struct Entry {
  std::uint64_t id = 0;
  std::string name;
  std::string class_name{};
  std::string path{}; ///< such as "IODeviceTree:/cpus/cpu0"; an entry's children are those with a path just below it
  Property::Dictionary properties{};
  std::function<std::unique_ptr<UserClient>()> open{}; ///< empty if it takes no connections
};

std::list<Entry>& registry();

/// What the drivers count at this moment: the runs of all of their channels.
std::function<std::vector<ioreport::Element>()>& counters();

/// An IOReportHub that serves `counters`, for the registry. It refuses a channel for which `refuses` holds.
Entry hub_entry(std::function<bool(ioreport::ChannelKey)> refuses = {});

/// The ports and mappings that have not been given back.
std::size_t open_handles();

} // namespace stand_in
