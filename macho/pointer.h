#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// The one pointer decoder. A cache's slide info and a file's chained fixups store pointers in the same family of forms.
namespace uncache::macho {

/// How a pointer is signed on arm64e.
struct Signing {
  std::uint16_t diversity = 0;
  std::uint8_t key = 0; ///< IA, IB, DA, DB
  bool address_diversity = false;
  bool is_signed = false;

  friend bool operator==(const Signing&, const Signing&) = default;
  /// From the fields of a stored pointer.
  void set(std::uint64_t diversity_bits, std::uint64_t address_bit, std::uint64_t key_bits) {
    diversity = static_cast<std::uint16_t>(diversity_bits);
    key = key_bits & 3;
    address_diversity = address_bit != 0;
    is_signed = true;
  }
  /// What a stub's `braa` expects of its slot.
  static constexpr Signing for_stub() { return {.address_diversity = true, .is_signed = true}; }
};

/// An import that pointers of a file are bound to.
struct Bind {
  std::string_view symbol;
  int ordinal = 0;
  bool weak = false;
  std::int64_t addend = 0;
};

/// Bit fields would make it smaller, but GCC then builds it in memory, and each copy stalls.
struct Pointer {
  static constexpr std::uint32_t no_bind = 0xFFFFFF;

  Address target = 0;           ///< for a bind, an addend on top of the Bind's own
  std::uint32_t bind = no_bind; ///< an index into the file's binds; a cache has none
  std::uint8_t top_byte = 0;
  Signing signing{};

  [[nodiscard]] bool is_bind() const { return bind != no_bind; }
  [[nodiscard]] bool is_null() const { return !is_bind() && target == 0; }
};

/// A pointer and where it is stored.
struct Fixup {
  Address slot = 0;
  Pointer pointer;
};

/// Those of `sorted` whose slots lie in `range`.
inline std::span<const Fixup> fixups_in(std::span<const Fixup> sorted, Range range) {
  const auto first = std::ranges::lower_bound(sorted, range.start, {}, &Fixup::slot);
  return {first,
          std::ranges::partition_point(first, sorted.end(), [&](const Fixup& f) { return range.contains(f.slot); })};
}

/// The one of `sorted` at `slot`.
inline std::optional<Pointer> find_pointer(std::span<const Fixup> sorted, Address slot) {
  const auto found = std::ranges::lower_bound(sorted, slot, {}, &Fixup::slot);
  return found != sorted.end() && found->slot == slot ? std::optional(found->pointer) : std::nullopt;
}

/// DYLD_CHAINED_PTR_* of <mach-o/fixup-chains.h>, and the forms that only slide info has.
enum class PointerFormat : std::uint16_t {
  arm64e = 1, ///< also slide info 3
  ptr_64 = 2,
  ptr_32 = 3,
  ptr_64_offset = 6,
  arm64e_userland = 9,
  arm64e_userland24 = 12,
  arm64e_shared_cache = 13, ///< slide info 5
  delta_mask = 0x100,       ///< slide info 2; with no mask, a plain address
  delta_mask_32 = 0x101,    ///< slide info 4
};

struct ChainStep {
  std::uint32_t next = 0; ///< bytes to the next link, or 0 at the end
  bool is_pointer = true; ///< a chain also passes through nulls and, on 32-bit systems, small numbers
};

struct ChainLink : ChainStep {
  Pointer pointer;
};

struct PointerEncoding {
  PointerFormat format = PointerFormat::delta_mask;
  unsigned width = 8;
  Address base = 0;                    ///< what offsets count from: the image, or the cache's "value add"
  std::uint64_t delta_mask = 0;        ///< for the delta_mask formats
  std::uint32_t max_valid_pointer = 0; ///< for ptr_32

  [[nodiscard, gnu::always_inline]] std::uint64_t word_at(ByteView bytes, std::uint64_t offset) const {
    return width == 8 ? bytes.read<std::uint64_t>(offset) : bytes.read<std::uint32_t>(offset);
  }
  [[nodiscard, gnu::always_inline]] ChainLink decode(ByteView bytes, std::uint64_t offset) const {
    return decode(word_at(bytes, offset));
  }
  [[nodiscard, gnu::always_inline]] ChainLink decode(std::uint64_t word) const {
    ChainLink link;
    static_cast<ChainStep&>(link) = decode_into(link.pointer, word);
    return link;
  }

  /// `pointer` must be new. Filling it where it will stay saves a copy that costs more than the decoding.
  [[gnu::always_inline]] ChainStep decode_into(Pointer& pointer, std::uint64_t word) const {
    switch (format) {
    case PointerFormat::arm64e_shared_cache:
      return decode_shared_cache(pointer, word);
    case PointerFormat::arm64e:
    case PointerFormat::arm64e_userland:
    case PointerFormat::arm64e_userland24:
      return decode_arm64e(pointer, word);
    case PointerFormat::ptr_64:
    case PointerFormat::ptr_64_offset:
      return decode_64(pointer, word);
    case PointerFormat::ptr_32:
      return decode_32(pointer, word);
    default:
      return decode_delta_mask(pointer, word);
    }
  }

  /// Calls `loop` with a copy of this whose format the compiler knows, for the formats that large caches have.
  /// The loop has to be inlined to gain from it.
  [[gnu::always_inline]] void specialise(auto&& loop) const {
    if (width == 8 && format == PointerFormat::arm64e_shared_cache)
      loop(PointerEncoding{PointerFormat::arm64e_shared_cache, 8, base});
    else if (width == 8 && format == PointerFormat::arm64e)
      loop(PointerEncoding{PointerFormat::arm64e, 8, base});
    else
      loop(PointerEncoding(*this));
  }

private:
  static std::uint32_t step(std::uint64_t count, unsigned stride) { return static_cast<std::uint32_t>(count * stride); }

  ChainStep decode_shared_cache(Pointer& pointer, std::uint64_t word) const {
    pointer.target = base + bits(word, 0, 34);
    if (bits(word, 63, 1) != 0)
      pointer.signing.set(bits(word, 34, 16), bits(word, 50, 1), 2 * bits(word, 51, 1));
    else
      pointer.top_byte = (word >> 34) & 0xFF;
    return {step(bits(word, 52, 11), 8)};
  }

  ChainStep decode_arm64e(Pointer& pointer, std::uint64_t word) const {
    const bool is_signed = bits(word, 63, 1) != 0;
    if (is_signed)
      pointer.signing.set(bits(word, 32, 16), bits(word, 48, 1), bits(word, 49, 2));
    if (bits(word, 62, 1) != 0) {
      pointer.bind = bits(word, 0, format == PointerFormat::arm64e_userland24 ? 24 : 16) & 0xFFFFFF;
      pointer.target = is_signed ? 0 : signed_bits(word, 32, 19);
    } else if (is_signed) {
      pointer.target = base + bits(word, 0, 32);
    } else {
      pointer.target = (format == PointerFormat::arm64e ? 0 : base) + bits(word, 0, 43);
      pointer.top_byte = (word >> 43) & 0xFF;
    }
    return {step(bits(word, 51, 11), 8)};
  }

  ChainStep decode_64(Pointer& pointer, std::uint64_t word) const {
    if (bits(word, 63, 1) != 0) {
      pointer.bind = word & 0xFFFFFF;
      pointer.target = bits(word, 24, 8);
    } else {
      pointer.target = (format == PointerFormat::ptr_64 ? 0 : base) + bits(word, 0, 36);
      pointer.top_byte = (word >> 36) & 0xFF;
    }
    return {step(bits(word, 51, 12), 4)};
  }

  ChainStep decode_32(Pointer& pointer, std::uint64_t word) const {
    ChainStep link{step(bits(word, 26, 5), 4)};
    pointer.target = bits(word, 0, 26);
    if (bits(word, 31, 1) != 0) {
      pointer.bind = word & 0xFFFFF;
      pointer.target = bits(word, 20, 6);
    } else if (pointer.target > max_valid_pointer) {
      pointer.target = static_cast<std::uint32_t>(pointer.target - ((0x04000000 + max_valid_pointer) / 2));
      link.is_pointer = false;
    }
    return link;
  }

  ChainStep decode_delta_mask(Pointer& pointer, std::uint64_t word) const {
    const std::uint64_t value = word & ~delta_mask;
    ChainStep link{delta_mask == 0 ? 0 : step((word & delta_mask) >> std::countr_zero(delta_mask), 4)};
    if (format == PointerFormat::delta_mask_32 && (value < 0x8000 || value >= 0x3FFF8000)) {
      pointer.target = value < 0x8000 ? value : value | 0xC0000000;
      link.is_pointer = false;
    } else if (value == 0) {
      link.is_pointer = false;
    } else {
      pointer.target = base + bits(value, 0, 56);
      pointer.top_byte = static_cast<std::uint8_t>(value >> 56);
    }
    return link;
  }
};

} // namespace uncache::macho
