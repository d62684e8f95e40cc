#pragma once

#include "disasm/selection.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::disasm {

struct CallGraph {
  /// A function. Whatever is not known is absent.
  struct Node {
    std::optional<std::string> symbol{};
    std::optional<Address> address{};
    std::optional<std::string_view> image{};
    const macho::Image* definer = nullptr; ///< null where its code cannot be had, and for a message that is sent

    /// Demangled; `sub_` and the address if it has no name, and the bare address if it is not even known to be code.
    [[nodiscard]] std::string label() const;
    friend bool operator==(const Node&, const Node&) = default;
  };
  struct Edge {
    std::size_t caller = 0;
    std::size_t callee = 0;
    friend auto operator<=>(const Edge&, const Edge&) = default;
  };

  std::vector<Node> nodes;         ///< the roots first
  std::vector<Edge> edges;         ///< each once, level by level
  std::vector<std::string> faults; ///< each names an image that was passed over, and why
};

/// What the roots call, to `depth` calls away, into whichever image that leads.
[[nodiscard]] CallGraph graph_of_callees(const Selection& roots, std::uint64_t depth);
/// What calls the roots, in their whole cache or else in their file. Each level takes one scan.
[[nodiscard]] CallGraph graph_of_callers(const Selection& roots, std::uint64_t depth);

} // namespace uncache::disasm
