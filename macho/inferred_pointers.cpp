#include "macho/fixups.h"

namespace uncache::macho {
namespace {

/// Plain addresses come first, and win a tie.
std::vector<PointerEncoding> possible_encodings(Cpu cpu) {
  constexpr Address arm64_cache = 0x180000000, x86_64_cache = 0x7FF800000000;
  constexpr std::uint64_t delta_mask = 0x00FFFF0000000000;
  std::vector<PointerEncoding> encodings{{.width = cpu.pointer_size()}};
  if (cpu.signs_pointers())
    for (const PointerFormat format : {PointerFormat::arm64e, PointerFormat::arm64e_shared_cache})
      encodings.push_back({.format = format, .base = arm64_cache});
  else if (cpu.pointer_size() == 8)
    encodings.push_back({.base = cpu.is_x86_64() ? x86_64_cache : 0, .delta_mask = delta_mask});
  return encodings;
}

std::vector<Fixup> pointers_into_image(const Image& image, const PointerEncoding& encoding) {
  constexpr std::uint64_t largest_page = 0x4000;
  const bool is_chained = encoding.format != PointerFormat::delta_mask || encoding.delta_mask != 0;
  std::vector<Fixup> found;
  for (const Section& section : image.sections) {
    if (section.range.size == 0 || (image.space().protection_at(section.range.start) & vm_prot_write) == 0)
      continue;
    const ByteView bytes = image.contents(section);
    Address announced = 0;
    for (Address slot = align_up(section.range.start, encoding.width);
         bytes.holds(slot - section.range.start, encoding.width); slot += encoding.width) {
      const ChainLink link = encoding.decode(bytes, slot - section.range.start);
      // A chain stays in its page. A word that links to nothing could be any number, unless one links to it.
      const bool is_linked = link.next != 0 ? (slot % largest_page) + link.next < largest_page : slot == announced;
      const bool is_address = !link.pointer.is_bind() && link.pointer.top_byte == 0;
      const bool is_absolute = encoding.format == PointerFormat::arm64e && !link.pointer.signing.is_signed;
      if (link.is_pointer && is_address && (is_linked || !is_chained || (is_absolute && link.next == 0)) &&
          image.contains(link.pointer.target))
        found.push_back({slot, link.pointer});
      if (link.next != 0 && is_linked)
        announced = slot + link.next;
    }
  }
  return found;
}

} // namespace

FileFixups infer_pointers(const Image& image) {
  // In an image at a low address, such as an ordinary library's 0, any small number would pass for a pointer.
  constexpr Address lowest_cache_address = 0x10000000;
  FileFixups best;
  if (image.address() >= lowest_cache_address)
    for (const PointerEncoding& encoding : possible_encodings(image.cpu))
      if (std::vector<Fixup> found = pointers_into_image(image, encoding); found.size() > best.fixups.size())
        best.fixups = std::move(found);
  return best;
}

} // namespace uncache::macho
