#pragma once

#include "ioreport_re/recording/columns.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's

namespace ioreport {

/// Writes a recording, compressed if its name ends in ".gz". Each snapshot is handed to the system before `append`
/// returns, so a kill or a full disk costs only the one being written. Tasks are never recorded: their names tell what
/// a person was doing.
class Recorder {
public:
  enum class IfExists : std::uint8_t { fail, replace };

  Recorder(std::filesystem::path path, const Machine& machine, IfExists if_exists = IfExists::fail);

  void append(const Snapshot& snapshot);
  /// Ends the gzip stream, which other programs need, and reports a write that failed late.
  void finish();

private:
  void write_line();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  recording::Columns columns_;
  std::string line_;
  std::uint64_t count_ = 0;
};

} // namespace ioreport
