#include "cli/ioreport/process/signal_queue.h"

#include "support/error.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/select.h>

namespace ioreport::process {
namespace {

volatile std::sig_atomic_t queue_descriptor = -1;

void enqueue(int number) {
  const int saved = errno;
  [[maybe_unused]] const ssize_t written = ::write(queue_descriptor, &number, sizeof number);
  errno = saved;
}

timeval time_until(SignalQueue::Clock::time_point deadline) {
  using namespace std::chrono;
  const auto left = ceil<microseconds>(std::max(deadline - SignalQueue::Clock::now(), SignalQueue::Clock::duration{}));
  return {.tv_sec = left / 1s, .tv_usec = static_cast<suseconds_t>((left % 1s).count())};
}

} // namespace

SignalQueue::SignalQueue(std::initializer_list<int> signals) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0)
    throw uncache::system_error("create", "a pipe");
  read_end_ = uncache::Descriptor(ends[0]);
  write_end_ = uncache::Descriptor(ends[1]);
  for (const int end : ends) {
    ::fcntl(end, F_SETFD, FD_CLOEXEC);
    ::fcntl(end, F_SETFL, O_NONBLOCK);
  }
  queue_descriptor = write_end_.get();

  struct sigaction action{};
  action.sa_handler = enqueue;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  for (const int number : signals) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN || number == SIGCHLD) // an ignored SIGCHLD would discard a child's status
      sigaction(number, &action, nullptr);
    replaced_.emplace_back(number, before);
  }
}

SignalQueue::~SignalQueue() {
  for (const auto& [number, before] : replaced_)
    sigaction(number, &before, nullptr);
}

// select, because poll does not support terminals on macOS.
SignalQueue::Event SignalQueue::wait(Clock::time_point deadline, int input) {
  for (;;) {
    if (int number = 0; ::read(read_end_.get(), &number, sizeof number) == sizeof number)
      return {.signal = number};
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(read_end_.get(), &readable);
    if (input >= 0)
      FD_SET(input, &readable);
    timeval timeout = time_until(deadline);
    const int ready = ::select(std::max(read_end_.get(), input) + 1, &readable, nullptr, nullptr, &timeout);
    if (ready == 0)
      return {};
    if (ready < 0 && errno != EINTR)
      throw uncache::system_error("wait for", "the next sample");
    if (ready > 0 && input >= 0 && FD_ISSET(input, &readable))
      return {.input = true};
  }
}

} // namespace ioreport::process
