#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ioreport::comparison {

/// One thing that was compared with Apple's.
struct Check {
  /// From the least telling to the most.
  enum class Verdict : std::uint8_t { skipped, passed, failed };

  struct Numbers {
    double ours = 0;
    double apples = 0;
    double tolerance = 0;
    std::string_view unit{};
  };

  std::string name;
  Verdict verdict = Verdict::passed;
  std::string reason{}; ///< why it failed or was skipped
  std::optional<Numbers> numbers{};
};

} // namespace ioreport::comparison
