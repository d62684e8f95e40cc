#pragma once

#include <optional>
#include <string>
#include <termios.h>
#include <vector>

namespace ioreport::process {

/// Takes over the terminal on standard output, and leaves it as it was found.
class FullScreen {
public:
  struct Size {
    int columns = 80;
    int rows = 24;
  };

  FullScreen() { enter(); }
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;
  ~FullScreen() { leave(); }

  [[nodiscard]] static Size size();

  /// Sends the lines that differ from those on the screen.
  void show(std::vector<std::string> lines);
  /// Makes the next `show` send everything, as it must after a resize.
  void forget_contents() { shown_.clear(); }

  /// The descriptor to wait on for `read_key`, or -1 if standard input is no terminal.
  [[nodiscard]] int keyboard() const;
  /// None once the terminal has hung up.
  [[nodiscard]] std::optional<char> read_key() const;

  /// Hands the terminal back and stops the process, as Control-Z does. Returns when it is continued.
  void suspend();

private:
  void enter();
  void leave() noexcept;

  std::optional<termios> saved_mode_;
  std::vector<std::string> shown_;
};

} // namespace ioreport::process
