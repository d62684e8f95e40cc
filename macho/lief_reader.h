#pragma once

#include "macho/fixups.h"
#include "support/byte_view.h"

#include <string>

namespace uncache::macho {

/// What LIEF makes of a thin file. It is the reader of rebase and bind opcodes, and a second opinion on the rest.
/// For chained fixups it drops the addends that pointers hold, and misreads arm64e's first format.
struct LiefReading {
  FileFixups fixups;        ///< slots and symbols; rebases carry no target
  std::string layout_fault; ///< why dyld's rules for a file's layout would refuse it, if they would
};

[[nodiscard]] LiefReading read_with_lief(ByteView file);

} // namespace uncache::macho
