#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace uncache::symbols {

/// The source form of a C++ symbol or, where the system has Swift's runtime, of a Swift one.
/// Nothing for any other name, or for one that would take too long.
[[nodiscard]] std::optional<std::string> demangle(std::string_view symbol);

} // namespace uncache::symbols
