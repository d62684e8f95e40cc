#include "dsc/cache.h"

#include "support/error.h"

#include <algorithm>
#include <format>

// The files and their pointers. cache_images.cpp has the images.
namespace uncache::dsc {

Cache::Cache(const std::filesystem::path& main, const FileReader& read)
    : files_(open_subcaches(
          main, read ? read : [&](const auto& path) { return mapped_files_.emplace_back(path).view(); })),
      header_(Header::read(files_.front().bytes)) {
  in_context(main.string(), [&] {
    map_files();
    read_image_table();
    set_cpu(find_cpu());
  });
}

void Cache::map_files() {
  std::vector<Mapping> mappings;
  std::vector<SlidMapping> slid;
  for (const Subcache& file : files_)
    for (const MappingInfo& info : file.mappings) {
      if (!file.bytes.holds(info.file_offset, info.range.size)) {
        mappings.push_back({.range = info.range, .bytes = {}, .fault = file.fault});
        continue;
      }
      mappings.push_back({info.range, file.bytes.slice(info.file_offset, info.range.size), info.protection});
      if (info.slide_info.size != 0 && info.range.size != 0)
        slid.push_back({info.range, &file, &info});
    }

  // Of a file that cannot be read, only its start is known. It reaches to whatever comes next.
  for (const Subcache& file : files_) {
    const auto holds_start = [&](const Mapping& mapping) { return mapping.range.contains(file.start); };
    if (!file.mappings.empty() || file.is_symbols || std::ranges::any_of(mappings, holds_start))
      continue;
    Address end = file.start + std::min<std::uint64_t>(UINT32_MAX, ~file.start);
    const auto stop_at = [&](Address next) { end = next > file.start ? std::min(end, next) : end; };
    std::ranges::for_each(files_, stop_at, &Subcache::start);
    std::ranges::for_each(mappings, stop_at, [](const Mapping& mapping) { return mapping.range.start; });
    mappings.push_back({.range = {file.start, end - file.start}, .bytes = {}, .fault = file.fault});
  }
  set_mappings(std::move(mappings));
  slide_infos_ = std::vector<Lazy<SlideInfo>>(slid.size());
  slid_mappings_ = macho::RangeIndex(std::move(slid));
}

macho::Cpu Cache::find_cpu() const {
  if (header_.cputype != 0)
    return {header_.cputype, header_.cpusubtype};
  const macho::Image* first = entries_.empty() ? nullptr : readable_image(0);
  return first != nullptr ? first->cpu : header_.cpu_from_magic();
}

std::optional<std::uint32_t> Cache::slide_info_version() const {
  for (const SlidMapping& mapping : slid_mappings_.all())
    if (mapping.file->bytes.holds(mapping.info->slide_info.start, 4))
      return mapping.file->bytes.read<std::uint32_t>(mapping.info->slide_info.start);
  return std::nullopt;
}

const SlideInfo& Cache::slide_info(const SlidMapping& mapping) const {
  return slide_infos_[&mapping - slid_mappings_.all().data()].get([&] {
    const Range info = mapping.info->slide_info;
    if (!mapping.file->bytes.holds(info.start, info.size))
      throw macho::UnreadableFile("{}", mapping.file->fault);
    return in_context(mapping.file->path.string(), [&] {
      return SlideInfo(mapping.file->bytes.slice(info.start, info.size), find_bytes(mapping.range.start),
                       mapping.range.start, cpu().pointer_size());
    });
  });
}

std::span<const macho::Fixup> Cache::variant_slots() const {
  return variant_slots_.get([&] { return read_variant_slots(*this); });
}

// A simulator's cache does not slide, and so lists no pointers. There, a word of data that holds a mapped address is
// one.
std::optional<macho::Pointer> Cache::plain_pointer_at(Address slot) const {
  const macho::PointerEncoding plain{.width = cpu().pointer_size()};
  const ByteView word = find_bytes(slot);
  if (slot % plain.width != 0 || word.size() < plain.width || (protection_at(slot) & macho::vm_prot_write) == 0)
    return std::nullopt;
  const macho::Pointer pointer = plain.decode(word, 0).pointer;
  return protection_at(pointer.target) != 0 ? std::optional(pointer) : std::nullopt;
}

bool Cache::may_hold_pointer(Address address) const {
  return slid_mappings_.empty() ? (protection_at(address) & macho::vm_prot_write) != 0
                                : slid_mappings_.find(address) != nullptr;
}

std::optional<macho::Pointer> Cache::slid_pointer_at(Address slot) const {
  const SlidMapping* mapping = slid_mappings_.find(slot);
  auto pointer = mapping != nullptr ? slide_info(*mapping).pointer_at(slot) : std::nullopt;
  if (!pointer && is_null(slot))
    pointer = macho::find_pointer(variant_slots(), slot);
  return pointer;
}

std::optional<macho::Pointer> Cache::pointer_at(Address slot) const {
  return slid_mappings_.empty() ? plain_pointer_at(slot) : slid_pointer_at(slot);
}

void Cache::collect_pointers(Range range, std::vector<macho::Fixup>& out) const {
  const ByteView contents = bytes(range, "data");
  if (slid_mappings_.empty()) {
    const unsigned width = cpu().pointer_size();
    if (!contents.empty() && (protection_at(range.start) & macho::vm_prot_write) != 0)
      for (Address slot = align_up(range.start, width); range.covers({slot, width}); slot += width)
        if (const auto pointer = plain_pointer_at(slot))
          out.push_back({slot, *pointer});
    return;
  }
  const SlidMapping* mapping = slid_mappings_.find(range.start);
  if (mapping == nullptr)
    return;
  const auto before = std::ssize(out);
  slide_info(*mapping).collect(range, out);
  const auto slid = std::ssize(out);
  for (const macho::Fixup& variant : macho::fixups_in(variant_slots(), range))
    if (is_null(variant.slot))
      out.push_back(variant);
  std::ranges::inplace_merge(out.begin() + before, out.begin() + slid, out.end(), {}, &macho::Fixup::slot);
}

Address Cache::canonical(Address address) const {
  const AddressMap<Address>& copies = function_copies_.get([&] { return find_function_copies(*this); });
  const Address* first = copies.empty() ? nullptr : copies.find(address);
  return first != nullptr ? *first : address;
}

std::optional<Address> Cache::selector_base() const {
  return selector_base_.get([&] { return find_selector_base(*this); });
}

Range Cache::objc_pool() const {
  return objc_pool_.get([&] { return find_objc_pool(*this); });
}

macho::SymbolTable Cache::unmapped_symbols(const macho::Image& image) const {
  return local_symbols_.get([&] { return LocalSymbols(*this); }).of(image.address());
}

} // namespace uncache::dsc
