#pragma once

#include "cli/uncache/inputs.h"
#include "symbols/query/scope.h"

#include <functional>
#include <span>
#include <string>
#include <string_view>

// For the commands that read one TARGET or the whole cache.
namespace uncache::cli {

/// The whole cache if `target` is empty.
[[nodiscard]] symbols::Scope scope_of(Inputs& inputs, const std::string& target);

/// Prints `listing_of(image)` for each image, and returns the exit status. If `sought` names what a pattern was matched
/// against, finding nothing is a failure.
[[nodiscard]] int print_listings(symbols::Scope& scope,
                                 const std::function<std::string(const macho::Image&)>& listing_of,
                                 std::string_view sought);

/// Tells of each image that was passed over, and returns the exit status.
[[nodiscard]] int report_faults(std::span<const std::string> faults);

} // namespace uncache::cli
