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

std::optional<std::uint32_t> patched(std::uint32_t word, Patch::Kind kind, Address site, Address target,
                                     Address header) {
  switch (kind) {
  case Patch::Kind::word:
    return static_cast<std::uint32_t>(target);
  case Patch::Kind::branch:
    return arm64::with_branch_target(word, site, target);
  case Patch::Kind::page:
    return arm64::with_page(word, site, target);
  case Patch::Kind::page_offset:
    return arm64::with_page_offset(word, target);
  case Patch::Kind::relative:
    return std::in_range<std::int32_t>(static_cast<std::int64_t>(target - site))
               ? std::optional(static_cast<std::uint32_t>(target - site))
               : std::nullopt;
  case Patch::Kind::image_offset:
    return std::in_range<std::uint32_t>(target - header) ? std::optional(static_cast<std::uint32_t>(target - header))
                                                         : std::nullopt;
  }
  std::unreachable();
}

void apply_patches(Dylib& dylib, const std::vector<WritableSegment>& segments) {
  WritableSegment segment = segments.front();
  for (const Patch& patch : dylib.patches) {
    const Address site = dylib.annex.final_address(patch.site);
    if (!segment.range.contains(site)) {
      const auto holder =
          std::ranges::find_if(segments, [&](const WritableSegment& other) { return other.range.contains(site); });
      if (holder == segments.end())
        throw Error("its metadata at {:#x} runs out of its segment", site);
      segment = *holder;
    }
    const auto old = ByteView(segment.contents, "segment").read<std::uint32_t>(site - segment.range.start);
    if (const auto word =
            patched(old, patch.kind, site, dylib.annex.final_address(patch.target), dylib.source.address()))
      macho::store(segment, site, *word);
    else
      dylib.losses.add(Loss::out_of_reach, site);
  }
}

void finalize_pointers(Dylib& dylib) {
  for (macho::Fixup& fixup : dylib.added_pointers)
    fixup.slot = dylib.annex.final_address(fixup.slot);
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
