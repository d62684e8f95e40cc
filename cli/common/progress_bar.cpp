#include "cli/common/progress_bar.h"

#include "cli/common/console.h"

#include <format>
#include <string>
#include <unistd.h>

namespace uncache::cli {

ProgressBar::ProgressBar(std::size_t total) : total_(total), visible_(total > 1 && ::isatty(STDERR_FILENO) != 0) {
  update(0);
}

ProgressBar::~ProgressBar() {
  if (visible_)
    print_to_stderr("\r\x1b[K");
}

void ProgressBar::update(std::size_t done) {
  constexpr std::size_t width = 30;
  if (!visible_ || 100 * done / total_ == shown_percent_)
    return;
  shown_percent_ = 100 * done / total_;
  const std::size_t full = width * done / total_;
  print_to_stderr(std::format("\r[{}{}] {}/{}", std::string(full, '#'), std::string(width - full, ' '), done, total_));
}

} // namespace uncache::cli
