#pragma once

#include "ioreport_re/core/channel.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ioreport {

/// mach_timebase_info: a tick is `numer / denom` nanoseconds. Neither is 0.
struct Timebase {
  std::uint32_t numer = 125;
  std::uint32_t denom = 3;

  // The order of these operations is that of powermetrics, whose last digits depend on it.
  [[nodiscard]] double nanoseconds(std::uint64_t ticks) const {
    return static_cast<double>(numer) / static_cast<double>(denom) * static_cast<double>(ticks);
  }
  [[nodiscard]] double seconds(std::uint64_t ticks) const { return nanoseconds(ticks) / 1e9; }
};

/// A channel that is sampled, and its place in every Snapshot.
struct MachineChannel {
  Channel channel;
  std::vector<std::string> states{}; ///< a state channel's names, one for each element
  std::size_t first_element = 0;

  [[nodiscard]] std::size_t element_count() const { return channel.type.element_count; }
};

struct Sensor {
  enum class Kind : std::uint8_t { smc, hid };
  Kind kind = Kind::smc;
  std::string name; ///< an SMC key, or a HID service's product name
};

/// What stays the same while a machine is sampled.
struct Machine {
  using Sysctl = std::variant<std::int64_t, std::string>;
  /// A node's properties. Integers are 32-bit little-endian, and strings end in NUL.
  using Node = std::map<std::string, std::vector<std::byte>, std::less<>>;

  std::map<std::string, Sysctl, std::less<>> sysctls{};
  Timebase timebase{};
  std::int32_t utc_offset_s = 0;                       ///< local time minus UTC
  std::map<std::string, Node, std::less<>> registry{}; ///< by path: "IODeviceTree:/arm-io/pmgr"
  std::vector<MachineChannel> channels{};              ///< in IOReport's order; append with add_channel
  std::vector<Sensor> sensors{};

  /// Puts the channel's elements after those of the last one.
  void add_channel(Channel channel, std::vector<std::string> states = {});
  /// The size of Snapshot::elements.
  [[nodiscard]] std::size_t element_count() const;

  [[nodiscard]] std::optional<std::string_view> sysctl_text(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> sysctl_number(std::string_view name) const;

  /// Empty if the node or the property does not exist.
  [[nodiscard]] std::span<const std::byte> property(std::string_view path, std::string_view name) const;
  [[nodiscard]] std::string_view property_text(std::string_view path, std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> property_number(std::string_view path, std::string_view name) const;
};

} // namespace ioreport
