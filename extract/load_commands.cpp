#include "extract/load_commands.h"

#include <algorithm>

namespace uncache::extract {
namespace {

using namespace macho;

std::array<char, 16> name_field(std::string_view name) {
  std::array<char, 16> field{};
  name.copy(field.data(), field.size());
  return field;
}

template <typename Word>
void write_segment(ByteWriter& out, const Segment& segment, std::span<const PlacedSection> sections) {
  const auto count = static_cast<std::uint32_t>(std::ranges::count_if(sections, &PlacedSection::is_listed));
  const auto size = static_cast<std::uint32_t>(sizeof(SegmentCommand<Word>) + (count * sizeof(SectionHeader<Word>)));
  out.write(SegmentCommand<Word>{sizeof(Word) == 8 ? lc_segment_64 : lc_segment, size, name_field(segment.name),
                                 static_cast<Word>(segment.range.start), static_cast<Word>(segment.range.size),
                                 static_cast<Word>(segment.file_size != 0 ? segment.file_offset : 0),
                                 static_cast<Word>(segment.file_size), segment.max_protection, segment.protection,
                                 count, segment.flags});
  for (const PlacedSection& placed : sections) {
    const Section& section = placed.header;
    const std::uint64_t offset =
        section.is_zero_fill() ? 0 : segment.file_offset + (section.range.start - segment.range.start);
    if (placed.is_listed)
      out.write(SectionHeader<Word>{name_field(section.name),
                                    name_field(segment.name),
                                    static_cast<Word>(section.range.start),
                                    static_cast<Word>(section.range.size),
                                    static_cast<std::uint32_t>(offset),
                                    section.alignment,
                                    0,
                                    0,
                                    section.flags,
                                    {section.first_indirect, section.stub_size}});
  }
}

/// A command that describes no data says nothing, so it can go when nothing else makes room.
bool is_dispensable(const OtherCommand& command) {
  const bool has_data =
      command.type == lc_data_in_code || command.type == lc_function_starts || command.type == lc_dyld_exports_trie;
  return has_data && ByteView(command.bytes.bytes(), "load command").read<LinkeditDataCommand>(0).datasize == 0;
}

} // namespace

ByteWriter build_header(const Image& source, const Layout& layout, const Linkedit& linkedit) {
  ByteWriter out;
  out.zeros(source.header_size());
  const auto write = source.cpu.pointer_size() == 8 ? write_segment<std::uint64_t> : write_segment<std::uint32_t>;
  for (const PlacedSegment& segment : layout.segments)
    write(out, segment.header, segment.sections);
  const std::uint64_t size = linkedit.contents.size();
  write(out,
        {"__LINKEDIT",
         {layout.linkedit_address, align_up(size, 0x4000)},
         layout.linkedit_offset,
         size,
         vm_prot_read,
         vm_prot_read},
        {});

  MachHeader header = source.header;
  header.flags &= ~(mh_dylib_in_cache | mh_has_objc);
  header.ncmds = static_cast<std::uint32_t>(layout.segments.size() + 1);
  std::uint64_t needed = size_of_segment_commands(layout, source.cpu) + size_of_other_commands(source);
  for (const OtherCommand& command : linkedit.commands) {
    if (needed > layout.command_room && is_dispensable(command)) {
      needed -= command.bytes.size();
      continue;
    }
    out.append(command.bytes.bytes());
    ++header.ncmds;
  }
  header.sizeofcmds = static_cast<std::uint32_t>(out.size() - source.header_size());
  if (header.sizeofcmds > layout.command_room)
    throw Error("its load commands need {} bytes, and the first section leaves only {}", header.sizeofcmds,
                layout.command_room);
  out.overwrite(0, header);
  out.zeros(std::max<std::uint64_t>(header.sizeofcmds,
                                    std::min<std::uint64_t>(source.header.sizeofcmds, layout.command_room)) -
            header.sizeofcmds);
  return out;
}

} // namespace uncache::extract
