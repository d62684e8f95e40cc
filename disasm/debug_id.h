#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace uncache::disasm {

/// A kdebug event's ID, as <sys/kdebug.h> divides it.
struct DebugId {
  std::uint32_t value = 0;

  [[nodiscard]] unsigned class_number() const { return value >> 24; }
  [[nodiscard]] unsigned subclass() const { return (value >> 16) & 0xFF; }
  [[nodiscard]] unsigned code() const { return (value >> 2) & 0x3FFF; }
  /// Such as DBG_IOKIT.
  [[nodiscard]] std::optional<std::string_view> class_name() const;
  /// "start" or "end" for the events that bound an interval.
  [[nodiscard]] std::optional<std::string_view> qualifier() const;
};

} // namespace uncache::disasm
