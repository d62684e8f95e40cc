#pragma once

#include "tests/common/harness.h"

#include <string>
#include <string_view>

namespace ioreport::powermetrics {

inline std::string scenario_path(const std::string& name) { return uncache::test::sample_path("scenarios/" + name); }
inline std::string scenario_file(const std::string& name) { return uncache::test::read_file(scenario_path(name)); }

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

inline std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

} // namespace ioreport::powermetrics
