#pragma once

#include <filesystem>
#include <format>
#include <stdexcept>
#include <string_view>

namespace uncache {

/// Bad input or a failed operation. The message is for the user, and names the thing and the cause.
class Error : public std::runtime_error {
public:
  template <typename... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(format_message(format.get(), std::make_format_args(args...))) {}

private:
  static std::string format_message(std::string_view format, std::format_args args);
};

/// "cannot `action` `path`: " and the text of the current errno.
[[nodiscard]] Error system_error(std::string_view action, const std::filesystem::path& path);

/// Runs `work`, and puts "`subject`: " before the message of any Error that it throws.
decltype(auto) in_context(std::string_view subject, auto&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: {}", subject, error.what());
  }
}

} // namespace uncache
