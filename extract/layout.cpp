#include "extract/layout.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace uncache::extract {
namespace {

constexpr std::uint64_t file_page = 0x1000, memory_page = 0x4000;
constexpr std::size_t most_sections = 255;

Address start_of(const PlacedSection& section) { return section.header.range.start; }
Address start_of_segment(const PlacedSegment& segment) { return segment.header.range.start; }

/// Without the sections that the builder emptied, and the segments that this leaves empty.
std::vector<PlacedSegment> own_segments(const macho::Image& image) {
  std::vector<PlacedSegment> segments;
  for (const macho::Segment& segment : image.segments) {
    if (!segment.is_own || segment.range.size == 0)
      continue;
    PlacedSegment& placed = segments.emplace_back(segment, segment.range);
    for (std::size_t i = segment.first_section; i < segment.first_section + segment.section_count; ++i)
      if (macho::Section section = image.sections[i]; section.range.size != 0) {
        if (section.role == macho::Section::Role::got && section.type() == macho::s_regular &&
            section.name != "__auth_ptr")
          section.flags |= macho::s_non_lazy_symbol_pointers;
        placed.sections.push_back({section, i});
      }
    std::ranges::sort(placed.sections, {}, start_of);
  }
  std::ranges::sort(segments, {}, start_of_segment);
  if (start_of_segment(segments.front()) != image.address())
    throw Error("segment {} lies below the Mach-O header", segments.front().header.name);
  return segments;
}

std::vector<PlacedSection> added_sections(const Annex& annex, bool data) {
  std::vector<PlacedSection> sections;
  for (std::size_t i = 0; i < added_kinds; ++i)
    if (const auto kind = static_cast<Added>(i); (kind >= first_data) == data && annex.contents(kind).size() != 0)
      sections.push_back({.header = annex.header(kind), .added = kind});
  return sections;
}

/// Each gives the sections addresses next to `edge`, and returns their far end.
Address stack_upwards(std::vector<PlacedSection>& sections, Address edge) {
  for (PlacedSection& section : sections) {
    section.header.range.start = align_up(edge, std::uint64_t{1} << section.header.alignment);
    edge = section.header.range.end();
  }
  return edge;
}

Address stack_downwards(std::vector<PlacedSection>& sections, Address edge) {
  for (PlacedSection& section : sections | std::views::reverse)
    edge = section.header.range.start =
        align_down(edge - section.header.range.size, std::uint64_t{1} << section.header.alignment);
  return edge;
}

void add_segment(std::vector<PlacedSegment>& segments, std::string_view name, std::uint32_t protection,
                 std::vector<PlacedSection> sections) {
  const Address start = align_up(segments.back().header.range.end(), memory_page);
  const Range range{start, stack_upwards(sections, start) - start};
  segments.push_back({{.name = name, .range = range, .max_protection = protection, .protection = protection},
                      {},
                      std::move(sections)});
}

// The space after the code is a neighbour's in the cache, and nobody's in a file.
void place_code(std::vector<PlacedSegment>& segments, std::vector<PlacedSection> sections) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    PlacedSegment& host = segments[i];
    if ((host.header.protection & macho::vm_prot_execute) == 0 || host.sections.empty() ||
        host.sections.back().header.is_zero_fill())
      continue;
    const Address end = stack_upwards(sections, host.sections.back().header.range.end());
    if (i + 1 < segments.size() && end > start_of_segment(segments[i + 1]))
      continue;
    host.kept.size = host.sections.back().header.range.end() - host.kept.start;
    host.header.range.size = std::max(host.header.range.size, end - host.header.range.start);
    return host.sections.append_range(sections);
  }
  add_segment(segments, "__TEXT_ADDED", macho::vm_prot_read | macho::vm_prot_execute, std::move(sections));
}

// A data segment often ends in zero fill or touches the next one, so it grows downwards.
void place_data(std::vector<PlacedSegment>& segments, std::vector<PlacedSection> sections) {
  for (const bool wants_constant : {true, false})
    for (std::size_t i = 1; i < segments.size(); ++i) {
      PlacedSegment& host = segments[i];
      if ((host.header.max_protection & macho::vm_prot_write) == 0 ||
          (wants_constant && !host.header.name.ends_with("_CONST")))
        continue;
      const Range old = host.header.range;
      const Address start = stack_downwards(sections, old.start);
      if (start > old.start || start < segments[i - 1].header.range.end())
        continue;
      host.header.range = {start, old.end() - start};
      host.sections.insert_range(host.sections.begin(), sections);
      return;
    }
  add_segment(segments, "__DATA_ADDED", macho::vm_prot_read | macho::vm_prot_write, std::move(sections));
}

void assign_file_offsets(Layout& layout) {
  std::uint64_t end = 0;
  for (PlacedSegment& segment : layout.segments) {
    macho::Segment& header = segment.header;
    header.file_size = header.range.size;
    for (const PlacedSection& section : segment.sections | std::views::reverse) {
      if (!section.header.is_zero_fill())
        break;
      header.file_size = start_of(section) - header.range.start;
    }
    header.file_offset = end == 0 ? 0 : end + ((header.range.start - end) % file_page); // congruent to the address
    end = header.file_size != 0 ? header.file_offset + header.file_size : end;

    // An alignment holds for the file offset too.
    for (PlacedSection& section : segment.sections) {
      const std::uint64_t offset = header.file_offset + (start_of(section) - header.range.start);
      section.header.alignment =
          std::min<std::uint32_t>(section.header.alignment, std::countr_zero(offset | start_of(section)));
    }
  }
  layout.linkedit_offset = align_up(end, file_page);
  layout.linkedit_address = align_up(layout.segments.back().header.range.end(), memory_page);
  if (layout.linkedit_offset > INT32_MAX)
    throw Error("its segments have more than 2 GiB");
}

std::uint64_t section_header_size(macho::Cpu cpu) {
  return cpu.pointer_size() == 8 ? sizeof(macho::SectionHeader<std::uint64_t>)
                                 : sizeof(macho::SectionHeader<std::uint32_t>);
}

std::size_t listed_sections(const Layout& layout) {
  std::size_t count = 0;
  for (const PlacedSegment& segment : layout.segments)
    count += std::ranges::count_if(segment.sections, &PlacedSection::is_listed);
  return count;
}

/// Readers that follow dyld's rules want no gap between sections, and the builder leaves some where it removed one.
void fill_gaps(PlacedSegment& segment, auto has_room) {
  for (std::size_t i = 1; i < segment.sections.size(); ++i) {
    const macho::Section& next = segment.sections[i].header;
    const Address end = segment.sections[i - 1].header.range.end();
    if (!next.is_zero_fill() && align_up(end, std::uint64_t{1} << next.alignment) < next.range.start && has_room(1))
      segment.sections.insert(segment.sections.begin() + static_cast<std::ptrdiff_t>(i),
                              {{.name = "__padding", .range = {end, next.range.start - end}}});
  }
}

// The builder freed a header for each section that has to be made anew, so there is room in all but odd images.
// There, added sections keep their bytes and lose their headers, the least useful first.
void fit_section_headers(Dylib& dylib, Layout& layout, std::uint64_t other_commands) {
  const macho::Cpu cpu = dylib.source.cpu;
  const auto has_room = [&](std::size_t more) {
    return listed_sections(layout) + more <= most_sections &&
           other_commands + size_of_segment_commands(layout, cpu) + (more * section_header_size(cpu)) <=
               layout.command_room;
  };
  using enum Added;
  for (const Added kind : {class_names, method_types, protocols, mirrored_pages, selector_names, auth_ptr,
                           selector_references, selector_stubs, got, auth_got, stubs})
    for (PlacedSegment& segment : layout.segments)
      for (PlacedSection& section : segment.sections)
        if (section.added == kind && !has_room(0)) {
          section.is_listed = false;
          dylib.losses.add(Loss::section_header, start_of(section));
        }
  for (PlacedSegment& segment : layout.segments)
    fill_gaps(segment, has_room);
}

} // namespace

std::uint64_t size_of_segment_commands(const Layout& layout, macho::Cpu cpu) {
  const std::uint64_t command = cpu.pointer_size() == 8 ? sizeof(macho::SegmentCommand<std::uint64_t>)
                                                        : sizeof(macho::SegmentCommand<std::uint32_t>);
  return ((layout.segments.size() + 1) * command) + (listed_sections(layout) * section_header_size(cpu));
}

Layout lay_out(Dylib& dylib, std::uint64_t other_commands) {
  Layout layout{own_segments(dylib.source)};
  if (auto code = added_sections(dylib.annex, false); !code.empty())
    place_code(layout.segments, std::move(code));
  if (auto data = added_sections(dylib.annex, true); !data.empty())
    place_data(layout.segments, std::move(data));
  for (const PlacedSegment& segment : layout.segments)
    for (const PlacedSection& section : segment.sections)
      if (section.added)
        dylib.annex.place(*section.added, start_of(section));
  assign_file_offsets(layout);

  const PlacedSegment& text = layout.segments.front();
  const Address commands = dylib.source.address() + dylib.source.header_size();
  const Address first = text.sections.empty() ? text.header.range.end() : start_of(text.sections.front());
  layout.command_room = std::max(first, commands) - commands;
  fit_section_headers(dylib, layout, other_commands);
  return layout;
}

} // namespace uncache::extract
