#pragma once

#include "disasm/analysis.h"
#include "disasm/debug_id.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::disasm {

/// A place where code logs or traces. Whatever is not known, or is chosen at run time, is absent.
struct LogSite {
  enum class Kind : std::uint8_t {
    os_log,
    ns_log,
    signpost,
    activity,
    kdebug,
    dtrace,
    log_text, ///< a use of a text of os_log, a signpost or an activity that could not be followed to its call
  };

  Address address = 0; ///< of the call, the probe, or the instruction that refers to the text
  Kind kind = Kind::os_log;
  std::optional<std::string> callee{};
  std::optional<std::string> format{};
  std::optional<std::string> name{};      ///< of a signpost, or `provider:probe`
  std::optional<std::string_view> type{}; ///< the level of an os_log, or the part that a signpost plays
  std::optional<DebugId> debug_id{};
};

[[nodiscard]] std::string_view to_string(LogSite::Kind kind);

/// In address order. A call that several paths reach with different formats is listed once for each.
[[nodiscard]] std::vector<LogSite> find_log_sites(Analysis& analysis);

} // namespace uncache::disasm
