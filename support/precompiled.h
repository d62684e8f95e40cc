#pragma once

// The build puts this before every file of the product. No file includes it, and each names what it needs itself.

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <filesystem>
#include <format>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

// Past C++20, libstdc++ 16 compiles all of its formatters into each file that calls std::format, which doubles the time
// that such a file takes. precompiled.cpp has the one copy.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
#define UNCACHE_FORMATTERS                                                                                             \
  template std::__format::_Sink_iter<char> std::__format::__do_vformat_to<char, 1>(                                    \
      std::__format::_Sink_iter<char>, std::string_view, std::format_context&)
extern UNCACHE_FORMATTERS;
#endif
