#include "support/error.h"

#include <cerrno>
#include <system_error>

namespace uncache {

std::string Error::format_message(std::string_view format, std::format_args args) { return std::vformat(format, args); }

Error system_error(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return Error("cannot {} {}: {}", action, path.string(), cause);
}

} // namespace uncache
