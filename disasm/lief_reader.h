#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <string>
#include <vector>

namespace uncache::disasm {

/// What LIEF makes of a thin file: a second opinion on our own reader. Targets are left out, since for chained fixups
/// LIEF drops the addends that pointers hold, and misreads arm64e's first format.
struct LiefReading {
  struct Bind {
    Address slot = 0;
    std::string symbol;
  };
  std::vector<Bind> binds;
  std::vector<Address> rebases;
  std::string layout_fault; ///< why dyld's rules for a file's layout would refuse it, if they would
};

[[nodiscard]] LiefReading read_with_lief(ByteView file);

} // namespace uncache::disasm
