#pragma once

#include "macho/pointer.h"
#include "support/byte_writer.h"

#include <cstddef>
#include <cstring>
#include <span>
#include <tuple>

namespace uncache::macho {

struct WritableSegment {
  Range range;
  std::span<std::byte> contents;
};

/// The pointers of a file that is being written. Encoding them changes the words in `segments`.
struct FixupsToWrite {
  Cpu cpu;
  Address base = 0;
  std::span<const WritableSegment> segments; ///< all of them, in address order
  std::span<const Fixup> fixups;             ///< in address order; a bind's addend is in its Bind
  std::span<const Bind> binds;
};

/// The data of LC_DYLD_CHAINED_FIXUPS, for a 64-bit image.
[[nodiscard]] ByteWriter write_chained_fixups(const FixupsToWrite& input);

/// The opcodes of LC_DYLD_INFO_ONLY, for a 32-bit image: its chained format holds addresses below 64 MiB only.
[[nodiscard]] ByteWriter write_rebase_opcodes(const FixupsToWrite& input);
[[nodiscard]] ByteWriter write_bind_opcodes(const FixupsToWrite& input);

/// For both, `address` must lie in the part of `segment` that is in the file.
template <typename T>
T load(const WritableSegment& segment, Address address) {
  return ByteView(segment.contents, "segment").read<T>(address - segment.range.start);
}
template <typename T>
void store(const WritableSegment& segment, Address address, const T& value) {
  const std::uint64_t offset = address - segment.range.start;
  std::ignore = ByteView(segment.contents, "segment").slice(offset, sizeof value);
  std::memcpy(&segment.contents[offset], &value, sizeof value);
}

} // namespace uncache::macho
