#include "macho/chained_fixups.h"
#include "macho/fixups.h"

#include "support/error.h"

#include <algorithm>

namespace uncache::macho {
namespace {

/// The special ordinals are negative numbers in a field of `width` bits.
int read_ordinal(std::uint64_t word, unsigned width) {
  const auto value = static_cast<int>(bits(word, 0, width));
  return value > (1 << width) - 16 ? value - (1 << width) : value;
}

std::vector<Bind> read_binds(ByteView blob, const ChainedFixupsHeader& header) {
  if (header.imports_format < dyld_chained_import || header.imports_format > dyld_chained_import_addend64 ||
      header.symbols_format != 0)
    throw Error("chained fixups: unknown import format {} or name format {}", header.imports_format,
                header.symbols_format);
  const unsigned entry_size = 2U << header.imports_format;
  const ByteView table = blob.table(header.imports_offset, header.imports_count, entry_size);
  const ByteView names = blob.from(header.symbols_offset);
  std::vector<Bind> binds;
  binds.reserve(header.imports_count);
  for (std::uint64_t at = 0; at < table.size(); at += entry_size) {
    if (header.imports_format == dyld_chained_import_addend64) {
      const auto word = table.read<std::uint64_t>(at);
      binds.push_back({names.c_string(word >> 32), read_ordinal(word, 16), bits(word, 16, 1) != 0,
                       table.read<std::int64_t>(at + 8)});
    } else {
      const auto word = table.read<std::uint32_t>(at);
      binds.push_back({names.c_string(word >> 9), read_ordinal(word, 8), bits(word, 8, 1) != 0,
                       entry_size == 8 ? table.read<std::int32_t>(at + 4) : 0});
    }
  }
  return binds;
}

PointerEncoding encoding_of(const Image& image, const ChainedStartsInSegment& starts) {
  using enum PointerFormat;
  const auto format = static_cast<PointerFormat>(starts.pointer_format);
  if (!std::ranges::contains(std::array{arm64e, ptr_64, ptr_32, ptr_64_offset, arm64e_userland, arm64e_userland24},
                             format))
    throw Error("chained fixups: pointer format {} is not one that a program or library uses", starts.pointer_format);
  return {.format = format,
          .width = format == ptr_32 ? 4U : 8U,
          .base = image.address(),
          .max_valid_pointer = starts.max_valid_pointer};
}

void read_segment(const Image& image, const Segment& segment, ByteView info, FileFixups& out) {
  const auto starts = info.read<ChainedStartsInSegment>(0);
  const PointerEncoding encoding = encoding_of(image, starts);
  const ByteView contents = image.space().bytes({segment.range.start, segment.file_size}, "chained fixups");
  std::uint64_t links_left = contents.size() / encoding.width; // chains that overlap would cost quadratic time

  const auto follow = [&](std::uint64_t offset) {
    for (std::uint32_t step = 1; step != 0; offset += step) {
      const ChainLink link = encoding.decode(contents, offset);
      if (links_left-- == 0 || (link.pointer.is_bind() && link.pointer.bind >= out.binds.size()))
        throw Error("chained fixups: the pointer at {:#x} is damaged", segment.range.start + offset);
      if (link.is_pointer)
        out.fixups.push_back({segment.range.start + offset, link.pointer});
      step = link.next;
    }
  };
  const auto page_start = [&](std::uint64_t index) {
    return info.read<std::uint16_t>(ChainedStartsInSegment::page_starts_offset + (2 * index));
  };
  for (std::uint64_t page = 0; page < starts.page_count; ++page) {
    const std::uint16_t start = page_start(page);
    if (start == dyld_chained_ptr_start_none)
      continue;
    if ((start & dyld_chained_ptr_start_multi) == 0) {
      follow((page * starts.page_size) + start);
      continue;
    }
    for (std::uint64_t index = bits(start, 0, 15), last = 0; last == 0; ++index) {
      last = page_start(index) & dyld_chained_ptr_start_last;
      follow((page * starts.page_size) + bits(page_start(index), 0, 15));
    }
  }
}

} // namespace

FileFixups read_chained_fixups(const Image& image) {
  const ByteView blob = image.linkedit_data(lc_dyld_chained_fixups).named("chained fixups");
  const auto header = blob.read<ChainedFixupsHeader>(0);
  if (header.fixups_version != 0)
    throw Error("chained fixups: unknown version {}", header.fixups_version);
  FileFixups result{.fixups = {}, .binds = read_binds(blob, header)};
  const ByteView starts = blob.from(header.starts_offset);
  const std::size_t count = std::min<std::size_t>(starts.read<std::uint32_t>(0), image.segments.size());
  for (std::size_t i = 0; i < count; ++i)
    if (const auto offset = starts.read<std::uint32_t>(4 + (4 * i)); offset != 0)
      read_segment(image, image.segments[i], starts.from(offset), result);
  return result;
}

} // namespace uncache::macho
