#pragma once

#include <cstddef>
#include <cstdint>

namespace uncache::cli {

/// One line on standard error, if that is a terminal. It is erased at the end.
class ProgressBar {
public:
  explicit ProgressBar(std::size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::size_t done);

private:
  std::size_t total_;
  bool visible_;
  std::size_t shown_percent_ = SIZE_MAX;
};

} // namespace uncache::cli
