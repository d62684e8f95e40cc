#include "symbols/confined.h"

#include <array>
#include <csignal>
#include <cstdint>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <utility>

namespace uncache::symbols {
namespace {

constexpr int most_failures = 16;
constexpr std::size_t longest_result = std::size_t{1} << 20;
constexpr itimerval time_limit{.it_value = {.tv_usec = 50'000}};

// A message is its size in four bytes, and then its text.
bool send_text(int socket, std::string_view text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::string message = std::string(reinterpret_cast<const char*>(&size), sizeof size).append(text);
  return ::send(socket, message.data(), message.size(), MSG_NOSIGNAL) == std::ssize(message);
}

std::optional<std::string> receive_text(int socket) {
  const auto fill = [&](void* bytes, std::size_t size) {
    return size == 0 || std::cmp_equal(::recv(socket, bytes, size, MSG_WAITALL), size);
  };
  std::uint32_t size = 0;
  if (!fill(&size, sizeof size) || size > longest_result)
    return std::nullopt;
  std::string text(size, '\0');
  return fill(text.data(), size) ? std::optional(std::move(text)) : std::nullopt;
}

/// Ends when the parent closes its end of the socket, or by the timer's signal.
[[noreturn]] void serve(int socket, ConfinedFunction::Function function) noexcept {
  constexpr rlimit no_core_file{};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  for (const int number : {SIGPROF, SIGBUS, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) // the handlers are the parent's business
    std::signal(number, SIG_DFL);
  while (const auto argument = receive_text(socket))
    if (::setitimer(ITIMER_PROF, &time_limit, nullptr) != 0 || !send_text(socket, function(*argument).value_or("")))
      break;
  ::_exit(0);
}

} // namespace

bool ConfinedFunction::start() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return false;
  socket_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  ::fcntl(socket_.get(), F_SETFD, FD_CLOEXEC);
  child_ = ::fork();
  if (child_ == 0) {
    socket_.close();
    serve(childs_end.get(), function_);
  }
  return child_ > 0;
}

void ConfinedFunction::stop() {
  if (child_ > 0) {
    ::kill(child_, SIGKILL);
    ::waitpid(child_, nullptr, 0);
  }
  child_ = 0;
  socket_.close();
}

std::optional<std::string> ConfinedFunction::operator()(std::string_view argument) {
  const std::scoped_lock lock(mutex_);
  if (failures_ == most_failures)
    return std::nullopt;
  const bool is_sent = (child_ > 0 || start()) && send_text(socket_.get(), argument);
  auto result = is_sent ? receive_text(socket_.get()) : std::nullopt;
  if (!result) {
    stop();
    ++failures_;
  }
  return result && !result->empty() ? std::move(result) : std::nullopt;
}

} // namespace uncache::symbols
