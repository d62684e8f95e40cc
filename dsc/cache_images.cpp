#include "dsc/cache.h"

#include "support/error.h"
#include "support/parallel.h"

#include <algorithm>
#include <tuple>

// The image table, and finding an image by path or address.
namespace uncache::dsc {
namespace {

constexpr std::uint32_t most_images = 0x10000; // dyld's own tables number them in 16 bits
constexpr std::size_t longest_path = 1024;     // PATH_MAX on Apple's systems

} // namespace

void Cache::read_image_table() {
  const bool moved = header_.reaches(offsetof(Header, imagesCount)) && header_.imagesOffset != 0;
  const std::uint32_t count = moved ? header_.imagesCount : header_.imagesCountOld;
  if (count > most_images)
    throw Error("it lists {} images; the limit is {}", count, most_images);
  const ByteView file = files_.front().bytes.named("image table");
  const ByteView table = file.table(moved ? header_.imagesOffset : header_.imagesOffsetOld, count, 32);

  AddressMap<std::size_t> known(count);
  entries_.reserve(count);
  for (std::uint64_t at = 0; at < table.size(); at += 32) {
    const auto address = table.read<Address>(at);
    const ByteView rest = file.from(table.read<std::uint32_t>(at + 24));
    const std::string_view path = rest.slice(0, std::min<std::uint64_t>(rest.size(), longest_path)).c_string(0);
    // Old caches list an alias as a further image at the same address.
    if (const std::size_t first = known.insert(address, entries_.size()); first != entries_.size())
      table_aliases_.push_back({std::string(path), first});
    else
      entries_.push_back({path, address});
  }
  images_ = std::vector<Lazy<macho::Image>>(entries_.size());

  std::vector<OwnedRange> extents;
  extents.reserve(entries_.size());
  for (std::size_t i = 0; i < entries_.size(); ++i)
    extents.push_back({{entries_[i].address, ~entries_[i].address}, i});
  std::ranges::sort(extents, {}, [](const OwnedRange& owned) { return owned.range.start; });
  for (std::size_t i = 1; i < extents.size(); ++i)
    extents[i - 1].range.size = extents[i].range.start - extents[i - 1].range.start;
  from_header_to_header_ = macho::RangeIndex(std::move(extents));
}

const macho::Image& Cache::image(std::size_t index) const {
  return images_.at(index).get([&] { return macho::Image(*this, entries_[index].address, entries_[index].path); });
}

const macho::Image* Cache::readable_image(std::size_t index) const {
  try {
    return &image(index);
  } catch (const Error&) {
    return nullptr;
  }
}

std::uint64_t Cache::code_extent(std::size_t index) const {
  const OwnedRange* owned = from_header_to_header_.find(entries_[index].address);
  return owned != nullptr ? owned->range.size : 0;
}

// The main file's table of __TEXT segments has it, which saves reading the image.
std::optional<macho::Uuid> Cache::uuid_of(std::size_t index) const {
  const ByteView file = files_.front().bytes;
  const std::uint64_t entry = header_.imagesTextOffset + (32 * index);
  if (index < header_.imagesTextCount && file.holds(entry, 32) &&
      file.read<Address>(entry + 16) == entries_[index].address)
    return file.read<macho::Uuid>(entry);
  const macho::Image* found = readable_image(index);
  return found != nullptr ? found->uuid : std::nullopt;
}

// Very old caches use these header fields for something else, which then is not a mapped range.
macho::Trie Cache::path_trie() const {
  const ByteView bytes = header_.dylibsTrieSize != 0 ? find_bytes(header_.dylibsTrieAddr) : ByteView();
  return macho::Trie(bytes.holds(0, header_.dylibsTrieSize) ? bytes.slice(0, header_.dylibsTrieSize).named("path trie")
                                                            : ByteView());
}

std::optional<std::size_t> Cache::index_of(std::string_view path) const {
  const auto& by_path = index_by_path_.get([&] {
    std::unordered_map<std::string_view, std::size_t> made(entries_.size());
    for (std::size_t i = 0; i < entries_.size(); ++i)
      made.emplace(entries_[i].path, i);
    for (const Alias& alias : table_aliases_)
      made.emplace(alias.path, alias.image);
    return made;
  });
  if (const auto found = by_path.find(path); found != by_path.end())
    return found->second;
  const auto value = path.starts_with('/') ? path_trie().find(path) : std::nullopt;
  const std::uint64_t index = value ? ByteCursor(*value).uleb() : UINT64_MAX;
  return index < entries_.size() ? std::optional<std::size_t>(index) : std::nullopt;
}

std::vector<Alias> Cache::aliases() const {
  std::vector<Alias> all = table_aliases_;
  path_trie().for_each([&](std::string_view path, ByteView value) {
    const std::uint64_t index = ByteCursor(value).uleb();
    if (index < entries_.size() && path != entries_[index].path && path.size() < longest_path)
      all.push_back({std::string(path), index});
  });
  std::ranges::stable_sort(all, {}, &Alias::path);
  all.erase(std::ranges::unique(all, {}, &Alias::path).begin(), all.end());
  return all;
}

const macho::Image* Cache::find_image(std::string_view path) const {
  const auto index = index_of(path);
  return index ? &image(*index) : nullptr;
}

macho::RangeIndex<Cache::OwnedRange> Cache::index_segments() const {
  parallel_for(entries_.size(), [&](std::size_t i) { std::ignore = readable_image(i); }); // mostly page faults
  std::vector<OwnedRange> ranges;
  for (std::size_t i = 0; i < entries_.size(); ++i)
    if (const macho::Image* owner = readable_image(i))
      for (const macho::Segment& segment : owner->segments)
        if (segment.is_own && segment.range.size != 0)
          ranges.push_back({segment.range, i});
  return macho::RangeIndex(std::move(ranges));
}

// Code follows its own header, so it is placed without reading every image's load commands.
const macho::Image* Cache::image_at(Address address) const {
  const std::uint32_t protection = protection_at(address);
  if (protection == 0)
    return nullptr;
  const bool is_code = (protection & macho::vm_prot_execute) != 0;
  const OwnedRange* owned =
      (is_code ? from_header_to_header_ : segments_.get([&] { return index_segments(); })).find(address);
  const macho::Image* owner = owned != nullptr ? readable_image(owned->image) : nullptr;
  return owner != nullptr && owner->contains(address) ? owner : nullptr;
}

} // namespace uncache::dsc
