#pragma once

#include "support/error.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::test {

/// A path in the checkout, among the unpacked samples, or among the built programs.
std::filesystem::path source_path(std::string_view relative);
std::filesystem::path sample_path(std::string_view relative);
std::string program_path(std::string_view name);

/// A new folder that is deleted with the object.
class TempDir {
public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(std::string_view name) const { return (path_ / name).string(); }

private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

struct Outcome {
  int status = 0; ///< 128 plus the signal's number if one ended it
  std::string out;
  std::string err;

  /// Standard output as JSON Lines.
  [[nodiscard]] std::vector<nlohmann::json> rows() const;
};

/// Runs a program, found on the PATH, to its end. Use `env` or `sh -c` for variables and pipes.
Outcome run(const std::vector<std::string>& arguments, std::string_view input = "");

/// Matches a function that throws Error with `text` in its message.
inline auto fails_with(const std::string& text) { return testing::ThrowsMessage<Error>(testing::HasSubstr(text)); }

} // namespace uncache::test
