#pragma once

#include <string_view>

// Standard output carries results, and standard error everything else.
namespace uncache::cli {

void set_program_name(std::string_view name);
[[nodiscard]] std::string_view program_name();

/// Writes to standard output, as it is and buffered. Throws Error if that fails.
void print(std::string_view text);
void flush_output();

void print_to_stderr(std::string_view text);

/// One line on standard error, after the program's name. The message may hold text from an input.
void report(std::string_view message);

[[nodiscard]] bool output_is_terminal();
/// On a terminal, unless NO_COLOR is set or TERM is "dumb".
[[nodiscard]] bool output_has_colour();

} // namespace uncache::cli
