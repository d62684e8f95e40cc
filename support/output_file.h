#pragma once

#include "support/descriptor.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace uncache {

/// A file that appears whole or not at all. It is written under a temporary name beside its destination, and
/// `commit` renames it. Whatever was at the destination stays until then.
class OutputFile {
public:
  explicit OutputFile(std::filesystem::path destination);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Bytes that are skipped read as zeros.
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
  void append(std::string_view text);
  void commit();

  /// Deletes every file that is not yet committed. Safe in a signal handler that then ends the process.
  static void discard_all() noexcept;

private:
  std::filesystem::path destination_;
  std::string temporary_;
  Descriptor file_;
  std::uint64_t size_ = 0;
  bool committed_ = false;
};

} // namespace uncache
