#pragma once

#include <functional>
#include <string_view>

namespace uncache::cli {

/// Runs `body` as the whole of a program, and returns the status for `main`: the body's own, 1 after an exception, or
/// 2 after a UsageError. An interrupt, a closed pipe or a mapped file that shrinks ends it without a partial file.
/// A command that has to finish something first installs its own handlers over these.
int run_program(std::string_view name, const std::function<int()>& body);

} // namespace uncache::cli
