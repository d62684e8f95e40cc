#include "cli/ioreport/process/child.h"

#include "support/error.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

extern char** environ; // NOLINT(readability-redundant-declaration): no header of macOS declares it

namespace ioreport::process {

Child::Child(std::span<const std::string> arguments) {
  std::vector<char*> argv;
  for (const std::string& argument : arguments)
    argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  sigset_t defaults; // this program ignores SIGXFSZ, and the command must not inherit that
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int failure = posix_spawnp(&pid_, argv[0], nullptr, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) {
    errno = failure;
    throw uncache::system_error("run", arguments.front());
  }
}

Child::~Child() {
  if (!status_)
    ::waitpid(pid_, nullptr, 0);
}

void Child::pass_on(int signal) const {
  const auto is_our_terminal = [](int stream) { return ::tcgetpgrp(stream) == ::getpgrp(); };
  const bool from_keyboard =
      (signal == SIGINT || signal == SIGQUIT) &&
      std::ranges::any_of(std::array{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, is_our_terminal);
  if (!status_ && !from_keyboard)
    ::kill(pid_, signal);
}

std::optional<int> Child::status() {
  if (int raw = 0; !status_ && ::waitpid(pid_, &raw, WNOHANG) == pid_)
    status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
  return status_;
}

} // namespace ioreport::process
