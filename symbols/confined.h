#pragma once

#include "support/descriptor.h"

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <sys/types.h>

namespace uncache::symbols {

/// Runs a function from text to text in a child process, where it can be stopped and may crash.
/// One child serves all calls, from any thread, and is replaced when it dies.
class ConfinedFunction {
public:
  using Function = std::optional<std::string> (*)(std::string_view);

  explicit ConfinedFunction(Function function) : function_(function) {}
  ConfinedFunction(const ConfinedFunction&) = delete;
  ConfinedFunction& operator=(const ConfinedFunction&) = delete;
  ~ConfinedFunction() { stop(); }

  /// Nothing if the call takes over 50 ms of processor time, crashes, or gives over 1 MiB. After 16 such calls, all
  /// others give nothing too, so that an input full of them costs no more.
  std::optional<std::string> operator()(std::string_view argument);

private:
  bool start();
  void stop();

  Function function_;
  std::mutex mutex_;
  Descriptor socket_;
  pid_t child_ = 0;
  int failures_ = 0;
};

} // namespace uncache::symbols
