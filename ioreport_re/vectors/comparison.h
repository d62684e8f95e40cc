#pragma once

#include "ioreport_re/vectors/call.h"

#include <optional>
#include <string>

namespace ioreport::vectors {

/// Runs the call through our library. Says where the result first differs from `output`, if it does.
/// Side effects that only CoreFoundation has are not compared: caches, shared dictionaries, and errors' wording.
[[nodiscard]] std::optional<std::string> find_difference(const Call& call, const Json& output);

} // namespace ioreport::vectors
