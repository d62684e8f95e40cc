#pragma once

#include <optional>
#include <span>
#include <string>
#include <sys/types.h>

namespace ioreport::process {

/// A command, found on the PATH, that shares our standard streams. The destructor waits for it to end: a failure of
/// ours must not cost the user the work that was being measured.
class Child {
public:
  explicit Child(std::span<const std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Sends it a signal that we received, unless that came from the keyboard, which reaches both of us.
  void pass_on(int signal) const;

  /// Its exit status once it has ended, or 128 plus the number of the signal that ended it.
  std::optional<int> status();

private:
  pid_t pid_ = 0;
  std::optional<int> status_;
};

} // namespace ioreport::process
