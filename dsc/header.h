#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace uncache::dsc {

/// dyld_cache_header, with the fields that we do not read folded into arrays. Every file of a cache starts with it.
/// It has only ever grown: in an older cache the later fields are zero.
struct Header {
  std::array<char, 16> magic;
  std::uint32_t mappingOffset, mappingCount; ///< the offset is also the header's size
  std::uint32_t imagesOffsetOld, imagesCountOld;
  std::array<std::uint64_t, 3> unused_20;
  std::uint64_t slideInfoOffsetOld, slideInfoSizeOld;
  std::uint64_t localSymbolsOffset, localSymbolsSize;
  macho::Uuid uuid;
  std::array<std::uint64_t, 4> unused_68;
  std::uint64_t imagesTextOffset, imagesTextCount;
  std::array<std::uint64_t, 8> unused_98;
  std::uint32_t platform, flags;
  std::uint64_t sharedRegionStart, sharedRegionSize, maxSlide;
  std::array<std::uint64_t, 2> unused_f8;
  std::uint64_t dylibsTrieAddr, dylibsTrieSize;
  std::array<std::uint64_t, 4> unused_118;
  std::uint32_t mappingWithSlideOffset, mappingWithSlideCount;
  std::array<std::uint32_t, 11> unused_140;
  std::uint32_t osVersion;
  std::array<std::uint64_t, 3> unused_170;
  std::uint32_t subCacheArrayOffset, subCacheArrayCount;
  macho::Uuid symbolFileUUID;
  std::array<std::uint64_t, 4> unused_1a0;
  std::uint32_t imagesOffset, imagesCount;
  std::uint32_t cacheSubType, padding;
  std::uint64_t objcOptsOffset;
  std::array<std::uint64_t, 5> unused_1d8;
  std::uint32_t tproMappingsOffset, tproMappingsCount;
  std::uint64_t functionVariantInfoAddr, functionVariantInfoSize;
  std::array<std::uint64_t, 2> unused_218;
  std::uint32_t cputype, cpusubtype;

  /// Throws unless the file starts with a header.
  static Header read(ByteView file);
  static bool has_magic(ByteView file) { return file.text().starts_with("dyld_v1"); }

  /// Whether the header is long enough to hold the field at that offset.
  [[nodiscard]] bool reaches(std::size_t field_offset) const { return mappingOffset > field_offset; }
  /// Subcaches may repeat the image table, but only the main file has a region size.
  [[nodiscard]] bool is_main() const { return !reaches(offsetof(Header, imagesCount)) || sharedRegionSize != 0; }
  [[nodiscard]] bool has_new_thread_local_format() const { return (flags & 0x1000) != 0; }
  /// What the magic says; the last resort.
  [[nodiscard]] macho::Cpu cpu_from_magic() const;
};
static_assert(offsetof(Header, platform) == 0xD8 && offsetof(Header, mappingWithSlideOffset) == 0x138 &&
              offsetof(Header, osVersion) == 0x16C && offsetof(Header, imagesOffset) == 0x1C0 &&
              offsetof(Header, functionVariantInfoAddr) == 0x208 && offsetof(Header, cputype) == 0x228);

} // namespace uncache::dsc
