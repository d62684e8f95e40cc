#include "macho/chained_fixups.h"
#include "macho/fixup_writers.h"

#include "support/error.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace uncache::macho {
namespace {

/// Without its link to the next, which both formats keep from bit 51 on.
[[gnu::always_inline]] inline std::uint64_t encode(const Fixup& fixup, Address base, bool is_arm64e) {
  const Pointer& pointer = fixup.pointer;
  const Signing signing = pointer.signing;
  const std::uint64_t signature = !signing.is_signed ? 0
                                                     : (std::uint64_t{1} << 63) | (std::uint64_t{signing.key} << 49) |
                                                           (std::uint64_t{signing.address_diversity} << 48) |
                                                           (std::uint64_t{signing.diversity} << 32);
  if (pointer.is_bind())
    return is_arm64e ? signature | (std::uint64_t{1} << 62) | pointer.bind : (std::uint64_t{1} << 63) | pointer.bind;
  const std::uint64_t offset = pointer.target - base;
  const unsigned offset_bits = !is_arm64e ? 36 : signing.is_signed ? 32 : 43;
  if (offset >> offset_bits != 0)
    throw Error("the pointer at {:#x} leads too far from the header for a chained fixup", fixup.slot);
  return is_arm64e && signing.is_signed ? signature | offset
                                        : offset | (std::uint64_t{pointer.top_byte} << offset_bits);
}

/// Returns each page's first link. Pages count from the segment's own address, which in a cache need not be aligned.
template <bool IsArm64e>
std::vector<std::uint16_t> write_chains(const WritableSegment segment, std::span<const Fixup> fixups, Address base,
                                        unsigned page_bits) {
  constexpr unsigned stride_bits = IsArm64e ? 3 : 2;
  const std::uint64_t pages = ((fixups.back().slot - segment.range.start) >> page_bits) + 1;
  if (pages > UINT16_MAX)
    throw Error("the segment at {:#x} is too large for chained fixups", Address{segment.range.start});

  std::vector<std::uint16_t> starts(pages, dyld_chained_ptr_start_none);
  for (auto fixup = fixups.begin(); fixup != fixups.end();) {
    const std::uint64_t offset = fixup->slot - segment.range.start;
    const Range page{fixup->slot - bits(offset, 0, page_bits), std::uint64_t{1} << page_bits};
    starts[offset >> page_bits] = static_cast<std::uint16_t>(bits(offset, 0, page_bits));
    for (auto next = fixup + 1; next != fixups.end() && page.contains(next->slot); fixup = next++) {
      const std::uint64_t distance = next->slot - fixup->slot;
      if (distance < 8 || bits(distance, 0, stride_bits) != 0)
        throw Error("the pointers at {:#x} and {:#x} cannot be chained", fixup->slot, next->slot);
      store(segment, fixup->slot, encode(*fixup, base, IsArm64e) | (distance >> stride_bits << 51));
    }
    store(segment, fixup->slot, encode(*fixup, base, IsArm64e));
    ++fixup;
  }
  return starts;
}

void write_segment(const FixupsToWrite& input, const WritableSegment& segment, std::span<const Fixup> fixups,
                   ByteWriter& out) {
  const bool is_arm64e = input.cpu.signs_pointers();
  const unsigned page_bits = input.cpu.is_x86_64() ? 12 : 14;
  const std::vector<std::uint16_t> starts =
      (is_arm64e ? write_chains<true> : write_chains<false>)(segment, fixups, input.base, page_bits);
  out.write(static_cast<std::uint32_t>(ChainedStartsInSegment::page_starts_offset + (2 * starts.size())),
            static_cast<std::uint16_t>(1U << page_bits),
            is_arm64e ? PointerFormat::arm64e_userland24 : PointerFormat::ptr_64_offset,
            segment.range.start - input.base, std::uint32_t{0}, static_cast<std::uint16_t>(starts.size()));
  out.append(std::as_bytes(std::span(starts)));
}

std::uint32_t narrowest_import_format(std::span<const Bind> binds) {
  std::uint32_t format = dyld_chained_import;
  std::uint64_t names_size = 0;
  for (const Bind& bind : binds) {
    names_size += bind.symbol.size() + 1;
    if (bind.ordinal > 0xF0 || names_size >> 23 != 0 || !std::in_range<std::int32_t>(bind.addend))
      return dyld_chained_import_addend64;
    if (bind.addend != 0)
      format = dyld_chained_import_addend;
  }
  return format;
}

void write_imports(std::span<const Bind> binds, std::uint32_t format, ByteWriter& out) {
  std::uint64_t name = 1;
  for (const Bind& bind : binds) {
    if (format == dyld_chained_import_addend64)
      out.write(bits(bind.ordinal, 0, 16) | (std::uint64_t{bind.weak} << 16) | (name << 32), bind.addend);
    else
      out.write(static_cast<std::uint32_t>(bits(bind.ordinal, 0, 8) | (std::uint64_t{bind.weak} << 8) | (name << 9)));
    if (format == dyld_chained_import_addend)
      out.write(static_cast<std::int32_t>(bind.addend));
    name += bind.symbol.size() + 1;
  }
}

} // namespace

ByteWriter write_chained_fixups(const FixupsToWrite& input) {
  constexpr std::uint64_t typical_bind = 48;
  ByteWriter out;
  out.reserve(typical_bind * input.binds.size());
  const auto here = [&] { return static_cast<std::uint32_t>(out.size()); };
  ChainedFixupsHeader header{.imports_count = static_cast<std::uint32_t>(input.binds.size()),
                             .imports_format = narrowest_import_format(input.binds)};
  out.write(header);
  out.align(8);

  header.starts_offset = here();
  out.write(static_cast<std::uint32_t>(input.segments.size()));
  out.zeros(4 * input.segments.size());
  for (std::size_t i = 0; i < input.segments.size(); ++i)
    if (const auto fixups = fixups_in(input.fixups, input.segments[i].range); !fixups.empty()) {
      out.align(8);
      out.overwrite(header.starts_offset + 4 + (4 * i), here() - header.starts_offset);
      write_segment(input, input.segments[i], fixups, out);
    }

  out.align(header.imports_format == dyld_chained_import_addend64 ? 8 : 4);
  header.imports_offset = here();
  write_imports(input.binds, header.imports_format, out);
  header.symbols_offset = here();
  out.c_string("");
  for (const Bind& bind : input.binds)
    out.c_string(bind.symbol);
  out.overwrite(0, header);
  return out;
}

} // namespace uncache::macho
