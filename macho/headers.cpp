#include "macho/headers.h"

#include "support/error.h"

#include <algorithm>
#include <cstddef>

namespace uncache::macho {
namespace {

constexpr std::size_t most_segments = 255, most_sections = 255; // an nlist numbers sections in one byte

Section::Role role_of(const Section& section) {
  using enum Section::Role;
  const std::string_view name = section.name;
  if (section.is_zero_fill())
    return data;
  if (name == "__objc_stubs")
    return selector_stubs;
  if (section.type() == s_symbol_stubs || name == "__stubs" || name == "__auth_stubs")
    return stubs;
  if ((section.flags & (s_attr_pure_instructions | s_attr_some_instructions)) != 0)
    return code;
  const bool is_got = section.type() == s_non_lazy_symbol_pointers || section.type() == s_lazy_symbol_pointers ||
                      section.type() == s_thread_local_variable_pointers || name == "__got" || name == "__auth_got" ||
                      name == "__auth_ptr" || name == "__weak_got" || name == "__weak_auth_got";
  return is_got ? got : data;
}

template <typename Word>
void add_segment(Headers& headers, ByteView command) {
  const auto raw = command.read<SegmentCommand<Word>>(0);
  const std::string_view name = command.padded_string(offsetof(SegmentCommand<Word>, segname), 16);
  const Segment segment{
      .name = name,
      .range = {raw.vmaddr, raw.vmsize},
      .file_offset = raw.fileoff,
      .file_size = raw.filesize,
      .max_protection = raw.maxprot,
      .protection = raw.initprot,
      .flags = raw.flags,
      .first_section = headers.sections.size(),
      .section_count = raw.nsects,
      .is_own = name != "__PAGEZERO" && name != "__LINKEDIT" && name != "__OBJC_RO" && name != "__OBJC_RW",
  };
  if (headers.segments.size() == most_segments || headers.sections.size() + raw.nsects > most_sections)
    throw Error("more than {} segments or sections", most_sections);
  if (segment.range.end() < segment.range.start)
    throw Error("segment {} wraps around the end of memory", name);
  for (const Segment& other : headers.segments)
    if (segment.is_own && other.is_own && other.range.overlaps(segment.range))
      throw Error("segments {} and {} overlap", other.name, name);
  headers.segments.push_back(segment);

  for (std::uint64_t i = 0; i < raw.nsects; ++i) {
    const ByteView bytes = command.slice(sizeof raw + (i * sizeof(SectionHeader<Word>)), sizeof(SectionHeader<Word>));
    const auto record = bytes.read<SectionHeader<Word>>(0);
    Section section{bytes.padded_string(0, 16),  name,         {record.addr, record.size},
                    std::min(record.align, 31U), record.flags, record.reserved[0],
                    record.reserved[1]};
    section.role = role_of(section);
    if (section.range.size != 0 && !segment.range.covers(section.range))
      throw Error("section {},{} at {:#x} lies outside its segment", name, section.name, section.range.start);
    for (const Section& other : std::span(headers.sections).subspan(segment.first_section))
      if (other.range.overlaps(section.range))
        throw Error("sections {} and {} of {} overlap", other.name, section.name, name);
    headers.sections.push_back(section);
  }
}

std::string_view library_path(ByteView command) { return command.c_string(command.read<std::uint32_t>(8)); }

Dependency read_dependency(const LoadCommand& command) {
  Dependency dependency{library_path(command.bytes), command.type == lc_load_weak_dylib,
                        command.type == lc_reexport_dylib, command.type == lc_load_upward_dylib};
  // A dylib_use_command has a marker in place of the timestamp, and says in flags how the library is linked.
  if (command.bytes.read<std::uint32_t>(8) == 28 && command.bytes.read<std::uint32_t>(12) == 0x1A741800) {
    const auto flags = command.bytes.read<std::uint32_t>(24);
    dependency.weak |= (flags & 1) != 0;
    dependency.reexported |= (flags & 2) != 0;
    dependency.upward |= (flags & 4) != 0;
  }
  return dependency;
}

void add_command(Headers& headers, const LoadCommand& command) {
  headers.commands.push_back(command);
  switch (command.type) {
  case lc_segment_64:
    return add_segment<std::uint64_t>(headers, command.bytes);
  case lc_segment:
    return add_segment<std::uint32_t>(headers, command.bytes);
  case lc_uuid:
    headers.uuid = command.bytes.read<Uuid>(8);
    return;
  case lc_id_dylib:
    headers.install_name = library_path(command.bytes);
    return;
  case lc_load_dylib:
  case lc_load_weak_dylib:
  case lc_reexport_dylib:
  case lc_load_upward_dylib:
    return headers.dependencies.push_back(read_dependency(command));
  default:
    return;
  }
}

} // namespace

Headers::Headers(ByteView bytes) {
  const auto magic = bytes.holds(0, sizeof header) ? bytes.read<std::uint32_t>(0) : 0;
  if (magic != mh_magic && magic != mh_magic_64)
    throw Error("not a Mach-O image");
  header = bytes.read<MachHeader>(0);
  cpu = {header.cputype, header.cpusubtype};
  if ((magic == mh_magic_64) != (cpu.pointer_size() == 8))
    throw Error("the Mach-O magic does not fit {}", cpu.name());

  const ByteView table = bytes.named("load commands").slice(header_size(), header.sizeofcmds);
  commands.reserve(std::min<std::size_t>(header.ncmds, table.size() / 8));
  sections.reserve(std::min<std::size_t>(most_sections, table.size() / sizeof(SectionHeader<std::uint64_t>)));
  for (std::uint64_t i = 0, offset = 0; i < header.ncmds; ++i) {
    const auto size = table.read<std::uint32_t>(offset + 4);
    if (size < 8 || size % 4 != 0)
      throw Error("load command {} has the impossible size {}", i, size);
    add_command(*this, {table.read<std::uint32_t>(offset), table.slice(offset, size)});
    offset += size;
  }
}

const LoadCommand* Headers::find_command(std::uint32_t type) const {
  const auto found = std::ranges::find(commands, type, &LoadCommand::type);
  return found == commands.end() ? nullptr : &*found;
}

const Segment* Headers::find_segment(std::string_view name) const {
  const auto found = std::ranges::find(segments, name, &Segment::name);
  return found == segments.end() ? nullptr : &*found;
}

const Section* Headers::find_section(std::string_view name) const {
  const auto found =
      std::ranges::find_if(sections, [&](const Section& s) { return s.name == name && s.range.size != 0; });
  return found == sections.end() ? nullptr : &*found;
}

const Section* Headers::section_at(Address address) const {
  if (const Segment* segment = segment_at(address))
    for (const Section& section : sections_of(*segment))
      if (section.range.contains(address))
        return &section;
  return nullptr;
}

} // namespace uncache::macho
