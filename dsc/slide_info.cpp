#include "dsc/slide_info.h"

#include "support/error.h"

#include <algorithm>

namespace uncache::dsc {
namespace {
constexpr unsigned bitmap_size = 128;

[[noreturn, gnu::noinline]] void fail_chain(Address link) {
  throw Error("slide info: the chain at {:#x} is damaged", link);
}

} // namespace

SlideInfo::SlideInfo(ByteView info, ByteView contents, Address address, unsigned pointer_size)
    : version_(info.named("slide info").read<std::uint32_t>(0)), contents_(contents.named("slid data")),
      address_(address), encoding_{.width = pointer_size} {
  using macho::PointerFormat;
  info = info.named("slide info");
  const auto field = [&](unsigned offset) { return info.read<std::uint32_t>(offset); };
  switch (version_) {
  case 1:
    starts_ = info.table(field(4), field(8), 2);
    extras_ = info.table(field(12), field(16), bitmap_size);
    break;
  case 2:
  case 4:
    page_size_ = field(4);
    starts_ = info.table(field(8), field(12), 2);
    extras_ = info.table(field(16), field(20), 2);
    encoding_ = {version_ == 2 ? PointerFormat::delta_mask : PointerFormat::delta_mask_32, pointer_size,
                 info.read<std::uint64_t>(32), info.read<std::uint64_t>(24)};
    break;
  case 3:
  case 5:
    page_size_ = field(4);
    starts_ = info.table(24, field(8), 2);
    encoding_ = {version_ == 3 ? PointerFormat::arm64e : PointerFormat::arm64e_shared_cache, 8,
                 info.read<std::uint64_t>(16)};
    break;
  default:
    throw Error("slide info version {} is unknown; versions 1 to 5 can be read", version_);
  }
  if (page_size_ != 0x1000 && page_size_ != largest_page)
    throw Error("slide info: the page size is {:#x}", page_size_);
  slots_ =
      std::vector<Lazy<PageSlots>>(std::min(starts_.size() / 2, align_up(contents.size(), page_size_) / page_size_));
}

[[gnu::flatten]] void SlideInfo::mark_chain(std::uint64_t start, std::uint64_t page_start, PageSlots& slots,
                                            unsigned& links_left) const {
  encoding_.specialise([&](const macho::PointerEncoding encoding) {
    const ByteView contents = contents_;
    const std::uint64_t end = page_start + page_size_;
    for (std::uint64_t offset = start, step = 1; step != 0 && offset < end; offset += step) {
      const macho::ChainLink link = encoding.decode(contents, offset);
      if (links_left-- == 0 || link.pointer.is_bind() || offset % 4 != 0)
        fail_chain(address_ + offset);
      if (link.is_pointer)
        slots[(offset - page_start) / 256] |= std::uint64_t{1} << (offset / 4 % 64);
      step = link.next;
    }
  });
}

SlideInfo::PageSlots SlideInfo::walk_page(std::uint64_t page) const {
  const std::uint64_t first = page * page_size_;
  const std::uint64_t end = first + page_size_;
  for (std::uint64_t line = first; line < end; line += 64)
    contents_.prefetch(line);
  PageSlots slots{};
  unsigned links_left = page_size_ / 4; // more can only come from chains that overlap
  const auto follow = [&](std::uint64_t offset) { mark_chain(offset, first, slots, links_left); };

  const std::uint64_t start = starts_.read<std::uint16_t>(2 * page);
  const unsigned offset_bits = version_ == 2 ? 14 : 15;
  if (version_ == 1) {
    for (std::uint64_t byte = 0; byte < bitmap_size; ++byte)
      for (unsigned set = extras_.read<std::uint8_t>((start * bitmap_size) + byte); set != 0; set &= set - 1)
        follow(first + (32 * byte) + (4 * static_cast<std::uint64_t>(std::countr_zero(set))));
  } else if (version_ == 2 ? (start & 0x4000) != 0 : start == 0xFFFF) {
    return slots;
  } else if (version_ == 3 || version_ == 5) {
    follow(first + start);
  } else if ((start & 0x8000) == 0) {
    follow(first + (4 * start));
  } else {
    for (std::uint64_t index = bits(start, 0, offset_bits), extra = 0; (extra & 0x8000) == 0; ++index) {
      if (index - bits(start, 0, offset_bits) > page_size_ / 4)
        throw Error("slide info: the page at {:#x} has more chains than words", address_ + first);
      extra = extras_.read<std::uint16_t>(2 * index);
      follow(first + (4 * bits(extra, 0, offset_bits)));
    }
  }
  return slots;
}

[[gnu::flatten]] void SlideInfo::collect_marked(std::uint64_t start, std::uint64_t marks,
                                                std::vector<macho::Fixup>& out) const {
  encoding_.specialise([&](const macho::PointerEncoding encoding) {
    const ByteView contents = contents_;
    const Address address = address_;
    for (; marks != 0; marks &= marks - 1) {
      const std::uint64_t offset = start + (4 * static_cast<std::uint64_t>(std::countr_zero(marks)));
      const std::uint64_t word = encoding.word_at(contents, offset);
      macho::Fixup& fixup = out.emplace_back();
      fixup.slot = address + offset;
      encoding.decode_into(fixup.pointer, word);
    }
  });
}

void SlideInfo::collect(Range range, std::vector<macho::Fixup>& out) const {
  constexpr std::uint64_t group_size = 64 * 4;
  const std::uint64_t start = std::max(range.start, address_) - address_;
  const std::uint64_t end =
      std::min<std::uint64_t>(std::max(range.end(), address_) - address_, slots_.size() * page_size_);
  for (std::uint64_t group = align_down(start, group_size); group < end; group += group_size) {
    const auto from = [&](std::uint64_t offset) { // a mask of the group's words that start there or later
      const std::uint64_t before = offset > group ? (offset - group + 3) / 4 : 0;
      return before < 64 ? UINT64_MAX << before : 0;
    };
    const PageSlots& slots = slots_of(group >> std::countr_zero(page_size_));
    collect_marked(group, slots[(group & (page_size_ - 1)) / group_size] & from(start) & ~from(end), out);
  }
}

std::optional<macho::Pointer> SlideInfo::pointer_at(Address slot) const {
  const std::uint64_t offset = slot - address_;
  const std::uint64_t page = offset >> std::countr_zero(page_size_);
  std::optional<macho::Pointer> pointer;
  if (offset % 4 == 0 && page < slots_.size() &&
      (slots_of(page)[(offset & (page_size_ - 1)) / 256] >> (offset / 4 % 64) & 1) != 0)
    encoding_.decode_into(pointer.emplace(), encoding_.word_at(contents_, offset));
  return pointer;
}

} // namespace uncache::dsc
