#include "macho/file.h"

#include "support/error.h"

#include <algorithm>
#include <bit>

namespace uncache::macho {
namespace {

constexpr std::uint32_t most_slices = 30; // a Java class file has the same magic, and a version of 45 or more here

template <typename T>
T read_big_endian(ByteView bytes, std::uint64_t offset) {
  return std::byteswap(bytes.read<T>(offset));
}

bool is_fat(ByteView file) {
  const auto magic = file.holds(0, 8) ? read_big_endian<std::uint32_t>(file, 0) : 0;
  return (magic == fat_magic || magic == fat_magic_64) && read_big_endian<std::uint32_t>(file, 4) - 1 < most_slices;
}

} // namespace

bool looks_like_macho(ByteView file) {
  const auto magic = file.holds(0, 4) ? file.read<std::uint32_t>(0) : 0;
  return magic == mh_magic || magic == mh_magic_64 || is_fat(file);
}

std::vector<Slice> slices_of(ByteView file) {
  if (!looks_like_macho(file))
    throw Error("not a Mach-O file");
  if (!is_fat(file))
    return {{{file.read<std::uint32_t>(4), file.read<std::uint32_t>(8)}, file}};
  const bool wide = read_big_endian<std::uint32_t>(file, 0) == fat_magic_64;
  std::vector<Slice> slices;
  for (std::uint64_t i = 0; i < read_big_endian<std::uint32_t>(file, 4); ++i) {
    const ByteView entry = file.named("fat header").from(8 + (i * (wide ? 32 : 20)));
    const auto field = [&](unsigned index) -> std::uint64_t {
      return wide ? read_big_endian<std::uint64_t>(entry, 8 + (8 * index))
                  : read_big_endian<std::uint32_t>(entry, 8 + (4 * index));
    };
    slices.push_back({{read_big_endian<std::uint32_t>(entry, 0), read_big_endian<std::uint32_t>(entry, 4)},
                      file.named("fat file").slice(field(0), field(1))});
  }
  return slices;
}

Slice choose_slice(ByteView file, std::string_view architecture, Cpu preferred) {
  const std::vector<Slice> slices = slices_of(file);
  const Slice best = std::ranges::max(slices, {}, [&](const Slice& slice) {
    const Cpu cpu = slice.cpu;
    return std::array{cpu.name() == architecture,
                      cpu.name() == preferred.name(),
                      cpu.type == preferred.type,
                      cpu.signs_pointers(),
                      cpu.is_arm64(),
                      cpu.is_x86_64()};
  });
  if (architecture.empty() || best.cpu.name() == architecture)
    return best;
  std::string present;
  for (const Slice& slice : slices)
    present += (present.empty() ? "" : ", ") + slice.cpu.name();
  throw Error("it has no {} code, only {}", architecture, present);
}

File::File(ByteView bytes, std::string path, const AddressSpace* libraries)
    : bytes_(bytes.named("the file")), path_(std::move(path)), libraries_(libraries) {
  const Headers headers(bytes_);
  std::vector<Mapping> mappings;
  std::optional<Address> header;
  std::uint64_t mapped = 0;
  for (const Segment& segment : headers.segments) {
    if (segment.file_size == 0)
      continue;
    if (!bytes_.holds(segment.file_offset, segment.file_size))
      throw Error("it is cut short: segment {} ends past its {} bytes", segment.name, bytes_.size());
    mapped += segment.file_size;
    if (mapped > bytes_.size())
      throw Error("segment {} shares its bytes with another", segment.name);
    mappings.push_back({{segment.range.start, segment.file_size},
                        bytes_.slice(segment.file_offset, segment.file_size),
                        segment.protection});
    if (segment.file_offset == 0)
      header = segment.range.start;
  }
  if (!header)
    throw Error("it is not a linked program or library: no segment holds its header");
  set_cpu(headers.cpu);
  set_mappings(std::move(mappings));
  image_.emplace(*this, *header, headers.install_name.empty() ? path_ : headers.install_name);
}

std::optional<DyldInfoCommand> File::opcodes() const {
  for (const LoadCommand& command : image_->commands)
    if (command.type == lc_dyld_info || command.type == lc_dyld_info_only)
      if (const auto info = command.bytes.read<DyldInfoCommand>(0);
          (info.rebase_size | info.bind_size | info.weak_bind_size | info.lazy_bind_size) != 0)
        return info;
  return std::nullopt;
}

bool File::has_fixups() const { return opcodes() || !image_->linkedit_data(lc_dyld_chained_fixups).empty(); }

const FileFixups& File::all_fixups() const {
  return fixups_.get([&] {
    const auto info = opcodes();
    FileFixups result = info           ? read_opcode_fixups(*image_, *info)
                        : has_fixups() ? read_chained_fixups(*image_)
                                       : infer_pointers(*image_);
    // A lazy pointer has both a bind and a rebase. The bind comes first, and is the one that matters.
    std::ranges::stable_sort(result.fixups, {}, &Fixup::slot);
    result.fixups.erase(std::ranges::unique(result.fixups, {}, &Fixup::slot).begin(), result.fixups.end());
    return result;
  });
}

std::optional<Pointer> File::pointer_at(Address slot) const { return find_pointer(fixups(), slot); }

void File::collect_pointers(Range range, std::vector<Fixup>& out) const {
  out.append_range(fixups_in(fixups(), range));
}

const Image* File::image_at(Address address) const { return image_->contains(address) ? &*image_ : nullptr; }

const Image* File::find_image(std::string_view path) const {
  return libraries_ != nullptr ? libraries_->find_image(path) : nullptr;
}

} // namespace uncache::macho
