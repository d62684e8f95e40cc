#pragma once

#include "macho/headers.h"
#include "support/byte_writer.h"

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace uncache::extract {

/// The sections that extraction can add. Those before `first_data` join the code, and the others the data.
enum class Added : std::uint8_t {
  stubs,
  selector_stubs,
  class_names,
  selector_names,
  method_types,
  mirrored_pages,
  got,
  auth_got,
  auth_ptr,
  selector_references,
  protocols,
};
constexpr std::size_t added_kinds = std::to_underlying(Added::protocols) + 1;
constexpr Added first_data = Added::mirrored_pages;

/// The size of a stub that jumps through a slot, as the linker makes it.
constexpr unsigned stub_size(macho::Cpu cpu) {
  return cpu.type == macho::Cpu::x86_64 ? 6 : cpu.signs_pointers() ? 16 : 12;
}

/// What the cache took from an image and has to be made anew. Where it goes is known only once all of it is, so until
/// then it has provisional addresses. They lie above any real one, and passes use them like any other.
class Annex {
public:
  explicit Annex(macho::Cpu cpu) : cpu_(cpu) {}

  /// Each returns the provisional address of what it adds.
  Address add_zeros(Added kind, std::uint64_t size);
  Address add_string(Added kind, std::string_view text);
  /// Replaces bytes that were added before.
  void write(Address address, std::string_view bytes);

  [[nodiscard]] const ByteWriter& contents(Added kind) const { return contents_[std::to_underlying(kind)]; }
  /// With its size, but no address or segment.
  [[nodiscard]] macho::Section header(Added kind) const;

  static constexpr bool is_provisional(Address address) { return address >> 56 == provisional_tag; }
  static constexpr Address provisional_start(Added kind) {
    // Halfway into its range, so that a small negative offset from it still tells the kind.
    return (provisional_tag << 56) | (Address{std::to_underlying(kind)} << 40) | (Address{1} << 39);
  }
  void place(Added kind, Address start) { starts_[std::to_underlying(kind)] = start; }
  /// A real address stays as it is.
  [[nodiscard]] Address final_address(Address address) const {
    if (!is_provisional(address))
      return address;
    return starts_.at(bits(address, 40, 16)) + (address - provisional_start(static_cast<Added>(bits(address, 40, 8))));
  }

private:
  static constexpr Address provisional_tag = 0x08;

  macho::Cpu cpu_;
  std::array<ByteWriter, added_kinds> contents_;
  std::array<Address, added_kinds> starts_{};
};

} // namespace uncache::extract
