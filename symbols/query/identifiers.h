#pragma once

#include <map>
#include <string>
#include <string_view>

// Names from a binary, made fit for a header.
namespace uncache::objc {

/// Whether it is made of an identifier's letters and is no macro or extension of clang's. A selector may hold such a
/// word even if it is a keyword of C.
[[nodiscard]] bool is_selector_word(std::string_view text);
[[nodiscard]] bool is_identifier(std::string_view text);

/// The names of one scope of C. Each is given out once.
class Identifiers {
public:
  /// `wanted` if it is an identifier and free; otherwise something like it, with underscores or a number.
  std::string claim(std::string_view wanted);
  /// The same, but asking again for the same name gives the same answer.
  const std::string& spelling(std::string_view name);

private:
  std::map<std::string, std::size_t, std::less<>> uses_;
  std::map<std::string, std::string, std::less<>> spellings_;
};

} // namespace uncache::objc
