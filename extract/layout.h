#pragma once

#include "extract/dylib.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace uncache::extract {

struct PlacedSection {
  macho::Section header;
  std::optional<std::size_t> source{}; ///< its index in the source image
  std::optional<Added> added{};        ///< with neither, it is padding
  bool is_listed = true;               ///< false if the load commands have no room for it
};

struct PlacedSegment {
  macho::Segment header;                 ///< with its new range and file offset
  Range kept{};                          ///< the part whose bytes come from the cache
  std::vector<PlacedSection> sections{}; ///< in address order
};

/// Where everything goes. Every address of the cache is kept, so segments need not start on a page.
struct Layout {
  std::vector<PlacedSegment> segments; ///< in address order, without __LINKEDIT
  Address linkedit_address = 0;
  std::uint64_t linkedit_offset = 0;
  /// The bytes between the Mach-O header and the first section, which cannot move.
  std::uint64_t command_room = 0;
};

/// Also gives the annex its addresses. `other_commands` is the size of the load commands that are not segments.
[[nodiscard]] Layout lay_out(Dylib& dylib, std::uint64_t other_commands);

/// The load commands for the layout's segments and for __LINKEDIT.
[[nodiscard]] std::uint64_t size_of_segment_commands(const Layout& layout, macho::Cpu cpu);

} // namespace uncache::extract
