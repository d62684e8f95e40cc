#include "tests/common/harness.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace uncache::test {
namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(UNCACHE_SOURCE_DIR) / relative; }
fs::path sample_path(std::string_view relative) { return fs::path(UNCACHE_BUILD_DIR) / "samples" / relative; }
std::string program_path(std::string_view name) { return (fs::path(UNCACHE_BUILD_DIR) / "bin" / name).string(); }

TempDir::TempDir() {
  std::string pattern = (fs::temp_directory_path() / "uncache-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr)
    throw system_error("create", pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    throw system_error("open", path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const fs::path& path, std::string_view content) {
  if (!(std::ofstream(path, std::ios::binary) << content << std::flush))
    throw system_error("write", path);
}

std::vector<nlohmann::json> Outcome::rows() const {
  std::vector<nlohmann::json> parsed;
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);)
    parsed.push_back(nlohmann::json::parse(line));
  return parsed;
}

Outcome run(const std::vector<std::string>& arguments, std::string_view input) {
  const TempDir dir;
  write_file(dir / "in", input);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, (dir / "in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (dir / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (dir / "err").c_str(), O_WRONLY | O_CREAT, 0600);

  // A test runner that was started in the background ignores SIGINT, and its children would inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  for (const int number : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE})
    sigaddset(&defaults, number);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments)
    argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0)
    return {.status = 127, .err = arguments[0] + " could not be started"};

  int status = 0;
  ::waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(dir / "out"),
          read_file(dir / "err")};
}

} // namespace uncache::test
