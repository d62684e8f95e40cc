#pragma once

#include "support/descriptor.h"

#include <chrono>
#include <csignal>
#include <initializer_list>
#include <utility>
#include <vector>

namespace ioreport::process {

/// While it lives, the given signals do nothing but end a `wait`, so that a command can finish what it is writing.
/// One that was ignored, as under nohup, stays so. There is one queue at a time.
class SignalQueue {
public:
  using Clock = std::chrono::steady_clock;

  struct Event {
    int signal = 0;
    bool input = false;
  };

  explicit SignalQueue(std::initializer_list<int> signals);
  SignalQueue(const SignalQueue&) = delete;
  SignalQueue& operator=(const SignalQueue&) = delete;
  ~SignalQueue();

  /// Waits for a signal or for `input` to be readable. At the deadline the event is neither.
  Event wait(Clock::time_point deadline, int input = -1);

private:
  uncache::Descriptor read_end_;
  uncache::Descriptor write_end_;
  std::vector<std::pair<int, struct sigaction>> replaced_;
};

} // namespace ioreport::process
