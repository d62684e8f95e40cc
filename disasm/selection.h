#pragma once

#include "disasm/analysis.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// From what a user types to the code that it means.
namespace uncache::disasm {

/// `START-END` or `START+SIZE`, in hexadecimal. Nothing if it is neither, or empty.
[[nodiscard]] std::optional<Range> parse_range(std::string_view text);

struct Selection {
  const macho::Image* image = nullptr; ///< after a re-export, not the one that was asked
  std::vector<Range> functions{};      ///< in address order
};

/// The functions that have that name, in any spelling, or hold that address. Throws if there is none.
[[nodiscard]] Selection select_function(const macho::Image& image, const std::string& query);

/// The functions that `range` touches, and its parts that lie in stubs or islands. Throws if it holds no code.
[[nodiscard]] std::vector<Range> code_in(Analysis& analysis, Range range);

} // namespace uncache::disasm
