#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace uncache::macho {

struct Section {
  /// What it holds. The cache builder clears the type of some sections, so names count too.
  enum class Role : std::uint8_t { data, code, stubs, selector_stubs, got };

  std::string_view name;
  std::string_view segment;
  Range range;
  std::uint32_t alignment = 0; ///< as a power of two
  std::uint32_t flags = 0;
  std::uint32_t first_indirect = 0; ///< reserved1
  std::uint32_t stub_size = 0;      ///< reserved2
  Role role = Role::data;

  [[nodiscard]] std::uint32_t type() const { return flags & 0xFF; }
  [[nodiscard]] bool is_zero_fill() const {
    return type() == s_zerofill || type() == s_gb_zerofill || type() == s_thread_local_zerofill;
  }
  [[nodiscard]] bool is_stubs() const { return role == Role::stubs || role == Role::selector_stubs; }
  [[nodiscard]] bool has_instructions() const { return role == Role::code || is_stubs(); }
};

struct Segment {
  std::string_view name;
  Range range;
  std::uint64_t file_offset = 0;
  std::uint64_t file_size = 0;
  std::uint32_t max_protection = 0;
  std::uint32_t protection = 0;
  std::uint32_t flags = 0;
  std::size_t first_section = 0;
  std::size_t section_count = 0;
  /// False for __PAGEZERO, for __LINKEDIT, which the images of a cache share, and for the two segments that the
  /// builder adds to libobjc to cover cache-wide tables.
  bool is_own = true;
};

struct Dependency {
  std::string_view path;
  bool weak = false;
  bool reexported = false;
  bool upward = false;
};

struct LoadCommand {
  std::uint32_t type = 0;
  ByteView bytes;
};

/// The Mach-O header and load commands, which borrow from the bytes that they were read from.
/// Own segments are disjoint, and every section that is not empty lies inside its segment.
struct Headers {
  explicit Headers(ByteView bytes);

  MachHeader header{};
  Cpu cpu;
  std::optional<Uuid> uuid;
  std::string_view install_name; ///< empty unless it is a library
  std::vector<LoadCommand> commands;
  std::vector<Segment> segments;
  std::vector<Section> sections;        ///< a symbol's section number counts these from 1
  std::vector<Dependency> dependencies; ///< a library ordinal counts these from 1

  /// The bytes of the header, without the load commands.
  [[nodiscard]] unsigned header_size() const { return cpu.pointer_size() == 8 ? 32 : 28; }
  [[nodiscard]] const LoadCommand* find_command(std::uint32_t type) const;
  [[nodiscard]] const Segment* find_segment(std::string_view name) const;
  /// The first of that name that is not empty, in any segment.
  [[nodiscard]] const Section* find_section(std::string_view name) const;
  [[nodiscard]] std::span<const Section> sections_of(const Segment& segment) const {
    return std::span(sections).subspan(segment.first_section, segment.section_count);
  }

  [[nodiscard]] bool contains(Address address) const { return segment_at(address) != nullptr; }
  /// Among the image's own segments.
  [[nodiscard]] const Segment* segment_at(Address address) const {
    for (const Segment& segment : segments)
      if (segment.range.contains(address) && segment.is_own)
        return &segment;
    return nullptr;
  }
  [[nodiscard]] const Section* section_at(Address address) const;
};

} // namespace uncache::macho
