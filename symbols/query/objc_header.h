#pragma once

#include "symbols/query/interfaces.h"

#include <span>
#include <string>

namespace uncache::objc {

/// A header that needs no other, and that clang accepts whatever the names and types are.
/// A member that cannot be declared is a comment, with its raw encoding.
[[nodiscard]] std::string write_header(std::span<const Interface> interfaces);

} // namespace uncache::objc
