#include "support/descriptor.h"
#include "tests/common/harness.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <termios.h>

namespace {

using namespace testing;
using namespace uncache::test;

/// `ioreport top` on a pseudo-terminal of its own.
class Top : public Test {
protected:
  void SetUp() override {
    ASSERT_TRUE(::grantpt(master.get()) == 0 && ::unlockpt(master.get()) == 0);
    terminal = uncache::Descriptor(::open(::ptsname(master.get()), O_RDWR | O_NOCTTY));
    resize(80, 24);
    const std::string program = program_path("ioreport");
    const std::string demo = source_path("samples/recordings/demo.jsonl.gz");
    pid = ::fork();
    if (pid == 0) {
      ::dup2(terminal.get(), STDIN_FILENO);
      ::dup2(terminal.get(), STDOUT_FILENO);
      ::execl(program.c_str(), "ioreport", "top", "--speed", "1000", "--replay", demo.c_str(), nullptr);
      ::_exit(127);
    }
    ASSERT_TRUE(shows("end of the recording"));
    ASSERT_FALSE(echoes());
  }

  void TearDown() override {
    if (pid > 0 && ::kill(pid, SIGKILL) == 0)
      ::waitpid(pid, nullptr, 0);
  }

  void resize(unsigned short columns, unsigned short rows) const {
    const winsize size{.ws_row = rows, .ws_col = columns};
    ::ioctl(terminal.get(), TIOCSWINSZ, &size);
  }

  /// Reads on until `text` has been written.
  bool shows(std::string_view text) {
    while (!unread.contains(text)) {
      fd_set readable;
      FD_ZERO(&readable);
      FD_SET(master.get(), &readable);
      timeval patience{.tv_sec = 60};
      std::array<char, 4096> bytes{};
      if (::select(master.get() + 1, &readable, nullptr, nullptr, &patience) != 1)
        return false;
      unread.append(bytes.data(), std::max<ssize_t>(::read(master.get(), bytes.data(), bytes.size()), 0));
    }
    unread.erase(0, unread.find(text) + text.size());
    return true;
  }

  bool echoes() const {
    termios mode{};
    return ::tcgetattr(terminal.get(), &mode) == 0 && (mode.c_lflag & ECHO) != 0;
  }

  void expect_clean_end() {
    ASSERT_TRUE(shows("\x1b[?25h\x1b[?1049l"));
    int status = -1;
    ::waitpid(std::exchange(pid, 0), &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_TRUE(echoes());
  }

  uncache::Descriptor master{::posix_openpt(O_RDWR | O_NOCTTY)};
  uncache::Descriptor terminal;
  std::string unread;
  pid_t pid = 0;
};

TEST_F(Top, RedrawsAfterAResizeAndQuitsOnQ) {
  resize(100, 50);
  ::kill(pid, SIGWINCH);
  EXPECT_TRUE(shows("\x1b[50;1H"));
  ASSERT_EQ(::write(master.get(), "q", 1), 1);
  expect_clean_end();
}

TEST_F(Top, RestoresTheTerminalWhileStoppedAndOnASignal) {
  ::kill(pid, SIGTSTP);
  ASSERT_TRUE(shows("\x1b[?1049l"));
  ::waitpid(pid, nullptr, WUNTRACED);
  EXPECT_TRUE(echoes());
  ::kill(pid, SIGCONT);
  EXPECT_TRUE(shows("end of the recording"));
  ::kill(pid, SIGTERM);
  expect_clean_end();
}

} // namespace
