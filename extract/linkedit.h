#pragma once

#include "extract/layout.h"
#include "macho/fixup_writers.h"
#include "support/byte_writer.h"

#include <vector>

namespace uncache::extract {

/// A load command that is not a segment's.
struct OtherCommand {
  std::uint32_t type = 0;
  ByteWriter bytes;
};

struct Linkedit {
  ByteWriter contents;
  std::vector<OtherCommand> commands; ///< those that are kept, and those that describe the contents
};

/// What the commands of build_linkedit will take, which the layout has to know first.
[[nodiscard]] std::uint64_t size_of_other_commands(const macho::Image& source);

/// A small __LINKEDIT of the image's own, in the order that the linker uses. It also encodes the pointers in place.
[[nodiscard]] Linkedit build_linkedit(const Dylib& dylib, Layout& layout, const macho::FixupsToWrite& fixups);

} // namespace uncache::extract
