#pragma once

#include <optional>
#include <string_view>

namespace ioreport {

/// Removes the spaces and the unsigned number, such as "12", ".5" or "1.2e+09", that `text` starts with.
/// Nothing if there is no such number, or it is not finite.
std::optional<double> take_decimal(std::string_view& text);

} // namespace ioreport
