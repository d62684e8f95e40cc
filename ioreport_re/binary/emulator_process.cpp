#include "ioreport_re/binary/emulator_process.h"

#include "support/descriptor.h"
#include "support/error.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern "C" char** environ; // only Linux declares it
#endif

namespace ioreport::binary {
namespace {

namespace fs = std::filesystem;
using uncache::Error;

constexpr const char* emulator_name = "ioreport-emulator";

fs::path this_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX + 1> path{};
  std::uint32_t size = PATH_MAX;
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
#else
  return "/proc/self/exe";
#endif
}

std::string emulator_path() {
  std::error_code ignored;
  const fs::path beside = fs::canonical(this_program(), ignored).parent_path() / emulator_name;
  return beside.is_absolute() && fs::exists(beside, ignored) ? beside.string() : emulator_name;
}

/// The child's standard input and output are both `socket`.
pid_t spawn(std::vector<std::string> arguments, int socket) {
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
  pid_t pid = 0;
  const int failure = posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT)
    throw Error("{} is not installed. It is a separate program because it links Unicorn, which is under the GPL: "
                "install Unicorn 2 and build again",
                emulator_name);
  if (failure != 0)
    throw Error("cannot run {}: {}", arguments[0], std::generic_category().message(failure));
  return pid;
}

} // namespace

EmulatorProcess::Reaper::~Reaper() {
  if (pid == 0)
    return;
  kill(pid, SIGKILL);
  waitpid(pid, nullptr, 0);
}

EmulatorProcess::EmulatorProcess(const std::string& dylib, const std::string& names) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw uncache::system_error("connect to", emulator_name);
  for (const int end : ends)
    fcntl(end, F_SETFD, FD_CLOEXEC);
  uncache::Descriptor theirs(ends[1]);
  socket_.reset(fdopen(ends[0], "r"));
  if (!socket_)
    throw uncache::system_error("connect to", emulator_name);

  std::vector<std::string> arguments{emulator_path(), dylib.starts_with('-') ? "./" + dylib : dylib};
  if (!names.empty())
    arguments.push_back(names);
  child_.pid = spawn(std::move(arguments), theirs.get());
  theirs.close();
  receive().at("functions").get_to(functions_);
}

vectors::Json EmulatorProcess::run(const vectors::Json& vector) {
  const std::string line = vectors::to_text(vector) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = send(fileno(socket_.get()), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      break; // it has ended, and receive() says how
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return receive();
}

vectors::Json EmulatorProcess::receive() {
  std::string line;
  for (std::array<char, 4096> part{}; !line.ends_with('\n'); line += part.data())
    if (std::fgets(part.data(), part.size(), socket_.get()) == nullptr)
      throw Error("{} ended without an answer", emulator_name);
  vectors::Json answer = vectors::parse_json(line);
  if (answer.contains("error"))
    throw Error("{}", answer["error"].get<std::string>());
  return answer;
}

} // namespace ioreport::binary
