#pragma once

#include "support/parallel.h"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's

namespace uncache {

/// The lines of a text file, plain or gzip, in constant memory.
class LineReader {
public:
  /// A longer line is refused, which also stops a gzip bomb that has no line ends.
  static constexpr std::size_t longest_line = std::size_t{32} << 20;

  explicit LineReader(const std::filesystem::path& path);

  /// The next line, without its LF, CRLF or CR and, for the first, without a byte order mark.
  /// It is valid until the next call.
  std::optional<std::string_view> next();

  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  /// Whether the line just returned had no line end: the file's writer may have been stopped in the middle of it.
  [[nodiscard]] bool line_is_unfinished() const { return unfinished_; }

private:
  bool refill();
  void end_lines_with_lf(std::size_t from);

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  bool reads_ahead_ = false;
  std::optional<Helper<std::string>> ahead_; ///< reads the next chunk
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_number_ = 0;
  bool unfinished_ = false;
  bool follows_cr_ = false;
};

} // namespace uncache
