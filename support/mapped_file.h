#pragma once

#include "support/byte_view.h"

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace uncache {

/// A regular file, mapped read-only. Pages are read when they are first touched.
class MappedFile {
public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] ByteView view() const { return {bytes_, path_.c_str()}; }

  /// The path of the file that is mapped at `address`, or null. Safe in a signal handler: touching a page of a file
  /// that has shrunk raises SIGBUS, and this names the file.
  [[nodiscard]] static const char* path_at(const void* address) noexcept;

private:
  std::string path_;
  std::span<const std::byte> bytes_;
};

} // namespace uncache
