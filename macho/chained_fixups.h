#pragma once

#include <cstdint>

// The records of <mach-o/fixup-chains.h>, for the reader and the writer.
namespace uncache::macho {

struct ChainedFixupsHeader {
  std::uint32_t fixups_version, starts_offset, imports_offset, symbols_offset, imports_count, imports_format,
      symbols_format;
};

/// `page_count` 16-bit page starts follow at `page_starts_offset`.
struct ChainedStartsInSegment {
  static constexpr unsigned page_starts_offset = 22;
  std::uint32_t size;
  std::uint16_t page_size, pointer_format;
  std::uint64_t segment_offset;
  std::uint32_t max_valid_pointer;
  std::uint16_t page_count;
};

constexpr std::uint32_t dyld_chained_import = 1, dyld_chained_import_addend = 2, dyld_chained_import_addend64 = 3;
constexpr std::uint16_t dyld_chained_ptr_start_none = 0xFFFF, dyld_chained_ptr_start_multi = 0x8000,
                        dyld_chained_ptr_start_last = 0x8000;

} // namespace uncache::macho
