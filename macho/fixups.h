#pragma once

#include "macho/image.h"
#include "macho/pointer.h"

#include <vector>

// The ways in which a file on disk says where its pointers are.
namespace uncache::macho {

struct FileFixups {
  std::vector<Fixup> fixups;
  std::vector<Bind> binds;
};

/// From LC_DYLD_CHAINED_FIXUPS.
[[nodiscard]] FileFixups read_chained_fixups(const Image& image);

/// From the opcodes of LC_DYLD_INFO. A slot may be listed more than once; its binds come before its rebase.
[[nodiscard]] FileFixups read_opcode_fixups(const Image& image, const DyldInfoCommand& info);

/// For a file with no fixups at all, as other extractors write them: its words are plain addresses, or still in the
/// encoding of the cache that they came from. Only those that lead back into the file can be recognised.
[[nodiscard]] FileFixups infer_pointers(const Image& image);

} // namespace uncache::macho
