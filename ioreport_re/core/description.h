#pragma once

#include "ioreport_re/core/reading.h"

#include <optional>
#include <string>
#include <string_view>

// Text for people, in the layout of Apple's library. Every line starts with `prefix` and ends in a newline.
// Names are as the driver gave them: escape the text before printing it.
namespace ioreport {

[[nodiscard]] std::string describe(const Channel& channel, std::string_view prefix = "");

/// One line per value, state or bucket. Nothing if the reading has none, or one of their numbers has no value.
[[nodiscard]] std::optional<std::string> describe(const Reading& reading, std::string_view prefix = "");

} // namespace ioreport
