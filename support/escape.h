#pragma once

#include <string>
#include <string_view>

// Text from an input stays text: each function makes it inert in one kind of output.
// Bytes that are not UTF-8 never pass through.
namespace uncache {

/// Control characters, including C1 and the bidirectional overrides, become \n, \t, \x1b and the like.
[[nodiscard]] std::string for_terminal(std::string_view text);
void append_for_terminal(std::string& out, std::string_view text);

/// The same in double quotes, with quotes and backslashes escaped as in C.
[[nodiscard]] std::string c_quoted(std::string_view text);

/// For element content or a quoted attribute, in HTML, SVG or XML.
[[nodiscard]] std::string for_markup(std::string_view text);
void append_for_markup(std::string& out, std::string_view text);

/// One CSV field, quoted if need be. A leading character that a spreadsheet takes for a formula gets an apostrophe.
[[nodiscard]] std::string for_csv(std::string_view text);

} // namespace uncache
