#include "extract/writer.h"

#include "extract/linkedit.h"
#include "extract/load_commands.h"
#include "macho/fixup_writers.h"
#include "symbols/arm64.h"

#include <algorithm>
#include <utility>

namespace uncache::extract {
namespace {

using macho::WritableSegment;

/// Every byte of `file` is written, since it may hold an earlier image.
std::vector<WritableSegment> copy_segments(const Dylib& dylib, const Layout& layout, std::span<std::byte> file) {
  std::vector<WritableSegment> segments;
  std::uint64_t filled = 0;
  for (const PlacedSegment& segment : layout.segments) {
    const macho::Segment& header = segment.header;
    const std::span contents =
        header.file_size != 0 ? file.subspan(header.file_offset, header.file_size) : std::span<std::byte>();
    segments.push_back({header.range, contents});
    const std::uint64_t before = segment.kept.start - header.range.start;
    if (segment.kept.size == 0 || before >= contents.size())
      continue;
    const ByteView kept =
        dylib.cache.bytes({segment.kept.start, std::min(segment.kept.size, contents.size() - before)}, "segment");
    std::ranges::fill(file.subspan(filled, header.file_offset + before - filled), std::byte{0});
    std::ranges::copy(kept.bytes(), contents.subspan(before).begin());
    filled = header.file_offset + before + kept.size();
  }
  std::ranges::fill(file.subspan(filled), std::byte{0});

  for (std::size_t i = 0; i < segments.size(); ++i)
    for (const PlacedSection& section : layout.segments[i].sections)
      if (section.added)
        std::ranges::copy(dylib.annex.contents(*section.added).bytes(),
                          segments[i].contents.subspan(section.header.range.start - segments[i].range.start).begin());
  segments.push_back({{layout.linkedit_address, 0}, {}});
  return segments;
}

template <typename T>
bool fits(std::uint64_t distance) {
  return std::in_range<T>(static_cast<std::int64_t>(distance));
}

/// Each returns false, and changes nothing, if the target is out of reach.
bool write_stub(macho::Cpu cpu, const WritableSegment& segment, Address at, Address slot) {
  using namespace arm64;
  if (cpu.is_x86_64()) {
    const std::uint64_t distance = slot - (at + 6);
    if (!fits<std::int32_t>(distance))
      return false;
    macho::store(segment, at, std::uint16_t{0x25FF}); // jmp [rip + distance]
    macho::store(segment, at + 2, static_cast<std::uint32_t>(distance));
    return true;
  }
  const unsigned reg = cpu.signs_pointers() ? 17 : 16;
  const auto page = with_page(with_registers(adrp, reg), at, slot);
  const auto offset =
      with_page_offset(with_registers(cpu.signs_pointers() ? add_x : pointer_load(cpu.pointer_size()), reg, reg), slot);
  if (page == unreachable || offset == unreachable)
    return false;
  if (cpu.signs_pointers())
    macho::store(segment, at, std::array{page, offset, with_registers(ldr_x, 16, 17), braa_x16_x17});
  else
    macho::store(segment, at, std::array{page, offset, br_x16});
  return true;
}

bool apply(const macho::Image& image, const WritableSegment& segment, Patch::Kind kind, Address site, Address target) {
  const auto old = macho::load<std::uint32_t>(segment, site);
  const auto set = [&](std::uint64_t value, bool in_reach) {
    if (in_reach)
      macho::store(segment, site, static_cast<std::uint32_t>(value));
    return in_reach;
  };
  const auto set_instruction = [&](arm64::Word word) { return set(word, word != arm64::unreachable); };
  switch (kind) {
  case Patch::Kind::page:
    return set_instruction(arm64::with_page(old, site, target));
  case Patch::Kind::page_offset:
    return set_instruction(arm64::with_page_offset(old, target));
  case Patch::Kind::relative:
    return set(target - site, fits<std::int32_t>(target - site));
  case Patch::Kind::image_offset:
    return set(target - image.address(), fits<std::uint32_t>(target - image.address()));
  case Patch::Kind::stub:
    return write_stub(image.cpu, segment, site, target);
  default:
    return set(target, true);
  }
}

const WritableSegment& holder_of(const std::vector<WritableSegment>& segments, Address site) {
  const auto holder =
      std::ranges::find_if(segments, [&](const WritableSegment& segment) { return segment.range.contains(site); });
  if (holder == segments.end())
    throw Error("its metadata at {:#x} runs out of its segment", site);
  return *holder;
}

void redirect_calls(Dylib& dylib, const std::vector<WritableSegment>& segments) {
  for (Address& stub : dylib.called_stubs)
    stub = dylib.annex.final_address(stub);
  const std::span<const Address> stubs = dylib.called_stubs;
  for (const Calls& calls : dylib.calls) {
    if (calls.sites.empty())
      continue;
    const Address section = calls.section;
    const WritableSegment segment = holder_of(segments, section);
    for (const auto [offset, stub] : calls.sites) {
      const Address site = section + offset;
      ByteView(segment.contents, "segment").prefetch(site - segment.range.start + 2048);
      const auto word = arm64::with_branch_target(macho::load<arm64::Word>(segment, site), site, stubs[stub]);
      if (word != arm64::unreachable)
        macho::store(segment, site, word);
      else
        dylib.losses.add(Loss::out_of_reach, site);
    }
  }
}

void apply_patches(Dylib& dylib, const std::vector<WritableSegment>& segments) {
  WritableSegment segment = segments.front();
  for (const Patch& patch : dylib.patches) {
    const Address site = dylib.annex.final_address(patch.site);
    if (const std::size_t ahead = &patch - dylib.patches.data() + 16; ahead < dylib.patches.size())
      ByteView(segment.contents, "segment").prefetch(dylib.patches[ahead].site - segment.range.start);
    if (!segment.range.contains(site))
      segment = holder_of(segments, site);
    if (!apply(dylib.source, segment, patch.kind, site, dylib.annex.final_address(patch.target)))
      dylib.losses.add(Loss::out_of_reach, site);
  }
}

void finalize_pointers(Dylib& dylib) {
  for (macho::Fixup& fixup : dylib.added_pointers)
    fixup.slot = dylib.annex.final_address(fixup.slot);
  if (!std::ranges::is_sorted(dylib.added_pointers, {}, &macho::Fixup::slot))
    std::ranges::sort(dylib.added_pointers, {}, &macho::Fixup::slot);
  const auto listed = std::ssize(dylib.pointers);
  dylib.pointers.append_range(dylib.added_pointers);
  std::ranges::inplace_merge(dylib.pointers, dylib.pointers.begin() + listed, {}, &macho::Fixup::slot);
  for (macho::Fixup& fixup : dylib.pointers)
    fixup.pointer.target = dylib.annex.final_address(fixup.pointer.target);
}

} // namespace

ByteWriter write_image(Dylib& dylib, Layout& layout, std::span<std::byte> segments) {
  const std::vector<WritableSegment> copied = copy_segments(dylib, layout, segments);
  redirect_calls(dylib, copied);
  apply_patches(dylib, copied);
  finalize_pointers(dylib);
  Linkedit linkedit =
      build_linkedit(dylib, layout, {dylib.source.cpu, dylib.source.address(), copied, dylib.pointers, dylib.binds});
  const ByteWriter header = build_header(dylib.source, layout, linkedit);
  if (header.size() > copied.front().contents.size())
    throw Error("its first segment is smaller than its load commands");
  std::ranges::copy(header.bytes(), segments.begin());
  return std::move(linkedit.contents);
}

} // namespace uncache::extract
