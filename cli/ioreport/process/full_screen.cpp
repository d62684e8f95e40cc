#include "cli/ioreport/process/full_screen.h"

#include "cli/common/console.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <format>
#include <sys/ioctl.h>
#include <unistd.h>

namespace ioreport::process {
namespace {

// The alternate screen, the cursor and line wrapping.
constexpr const char* take_over = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr const char* hand_back = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

} // namespace

void FullScreen::enter() {
  if (termios mode{}; ::tcgetattr(STDIN_FILENO, &mode) == 0) {
    saved_mode_ = mode;
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &mode);
  }
  std::fputs(take_over, stdout);
  forget_contents();
}

void FullScreen::leave() noexcept {
  std::fputs(hand_back, stdout);
  std::fflush(stdout);
  if (saved_mode_)
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &*saved_mode_);
}

FullScreen::Size FullScreen::size() {
  constexpr int largest = 1000;
  winsize window{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
    return {};
  return {std::min<int>(window.ws_col, largest), std::min<int>(window.ws_row, largest)};
}

void FullScreen::show(std::vector<std::string> lines) {
  std::string update = shown_.empty() ? "\x1b[2J" : "";
  for (std::size_t row = 0; row < lines.size(); ++row)
    if (row >= shown_.size() || lines[row] != shown_[row])
      update += std::format("\x1b[{};1H{}", row + 1, lines[row]);
  uncache::cli::print(update);
  uncache::cli::flush_output();
  shown_ = std::move(lines);
}

int FullScreen::keyboard() const { return saved_mode_ ? STDIN_FILENO : -1; }

std::optional<char> FullScreen::read_key() const {
  char key = 0;
  return ::read(keyboard(), &key, 1) == 1 ? std::optional(key) : std::nullopt;
}

void FullScreen::suspend() {
  leave();
  std::raise(SIGSTOP);
  enter();
}

} // namespace ioreport::process
