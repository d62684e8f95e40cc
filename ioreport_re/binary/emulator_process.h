#pragma once

#include "ioreport_re/vectors/values.h"

#include <cstdio>
#include <memory>
#include <string>
#include <sys/types.h>
#include <vector>

namespace ioreport::binary {

/// A running ioreport-emulator with one library loaded. It is looked for beside this program, then on the PATH.
class EmulatorProcess {
public:
  /// `names` may be empty. Throws Error if the emulator is not installed, or cannot load the library.
  EmulatorProcess(const std::string& dylib, const std::string& names);

  /// The library's exported functions.
  [[nodiscard]] const std::vector<std::string>& functions() const { return functions_; }

  /// One of {"output": ...}, {"crash": why} and {"not_run": why}. A crash at a limit also has "at_limit".
  [[nodiscard]] vectors::Json run(const vectors::Json& vector);

private:
  /// Ends the process and waits for it.
  struct Reaper {
    Reaper() = default;
    Reaper(const Reaper&) = delete;
    Reaper& operator=(const Reaper&) = delete;
    ~Reaper();
    pid_t pid = 0;
  };

  [[nodiscard]] vectors::Json receive();

  Reaper child_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> socket_{nullptr, std::fclose};
  std::vector<std::string> functions_;
};

} // namespace ioreport::binary
