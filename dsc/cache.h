#pragma once

#include "dsc/header.h"
#include "dsc/slide_info.h"
#include "dsc/subcache.h"
#include "dsc/tables.h"
#include "macho/address_space.h"
#include "macho/image.h"
#include "support/lazy.h"
#include "support/mapped_file.h"

#include <deque>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

namespace uncache::dsc {

struct ImageEntry {
  std::string_view path; ///< the install name
  Address address = 0;
};

struct Alias {
  std::string path;
  std::size_t image = 0; ///< an index into Cache::entries
};

/// All files of a cache as one address space. Opening it reads only their headers and the image table.
/// A subcache that is missing or damaged raises an error when one of its addresses is read, and not before.
class Cache final : public macho::AddressSpace {
public:
  /// `main` is the main file; locate_cache finds it. Files are mapped, unless `read` supplies them.
  explicit Cache(const std::filesystem::path& main, const FileReader& read = {});

  [[nodiscard]] const Header& header() const { return header_; }
  /// The main file comes first, and .symbols last.
  [[nodiscard]] const std::vector<Subcache>& files() const { return files_; }
  [[nodiscard]] Address base() const { return files_.front().start; }
  /// Of the first mapping that has any.
  [[nodiscard]] std::optional<std::uint32_t> slide_info_version() const;

  /// Each image once, in the cache's order.
  [[nodiscard]] const std::vector<ImageEntry>& entries() const { return entries_; }
  /// Its load commands are read on first use. An error does not say which image it is about.
  [[nodiscard]] const macho::Image& image(std::size_t index) const;
  /// Null if it is damaged or lies in a file that is.
  [[nodiscard]] const macho::Image* readable_image(std::size_t index) const;
  /// The distance to the next image's header: a bound on the size of its code that costs no read.
  [[nodiscard]] std::uint64_t code_extent(std::size_t index) const;
  [[nodiscard]] std::optional<macho::Uuid> uuid_of(std::size_t index) const;
  /// By install name or alias.
  [[nodiscard]] std::optional<std::size_t> index_of(std::string_view path) const;
  [[nodiscard]] std::vector<Alias> aliases() const;

  /// Whether `address` lies where pointers can. It never throws for a file that is missing, so it can be asked about
  /// any number.
  [[nodiscard]] bool may_hold_pointer(Address address) const;

  [[nodiscard]] std::optional<macho::Pointer> pointer_at(Address slot) const override;
  void collect_pointers(Range range, std::vector<macho::Fixup>& out) const override;
  [[nodiscard]] const macho::Image* image_at(Address address) const override;
  [[nodiscard]] const macho::Image* find_image(std::string_view path) const override;
  [[nodiscard]] bool is_cache() const override { return true; }
  [[nodiscard]] Address canonical(Address address) const override;
  [[nodiscard]] std::optional<Address> selector_base() const override;
  [[nodiscard]] Range objc_pool() const override;
  [[nodiscard]] macho::SymbolTable unmapped_symbols(const macho::Image& image) const override;

private:
  struct SlidMapping {
    Range range;
    const Subcache* file = nullptr;
    const MappingInfo* info = nullptr;
  };
  struct OwnedRange {
    Range range;
    std::size_t image = 0;
  };

  void map_files();
  void read_image_table();
  [[nodiscard]] macho::Cpu find_cpu() const;
  [[nodiscard]] macho::Trie path_trie() const;
  [[nodiscard]] const SlideInfo& slide_info(const SlidMapping& mapping) const;
  [[nodiscard]] std::span<const macho::Fixup> variant_slots() const;
  [[nodiscard]] std::optional<macho::Pointer> plain_pointer_at(Address slot) const;
  [[nodiscard]] std::optional<macho::Pointer> slid_pointer_at(Address slot) const;
  [[nodiscard]] macho::RangeIndex<OwnedRange> index_segments() const;

  std::deque<MappedFile> mapped_files_;
  std::vector<Subcache> files_;
  Header header_;
  macho::RangeIndex<SlidMapping> slid_mappings_;
  std::vector<Lazy<SlideInfo>> slide_infos_;

  std::vector<ImageEntry> entries_;
  std::vector<Alias> table_aliases_;
  std::vector<Lazy<macho::Image>> images_;
  macho::RangeIndex<OwnedRange> from_header_to_header_;
  Lazy<macho::RangeIndex<OwnedRange>> segments_;
  Lazy<std::unordered_map<std::string_view, std::size_t>> index_by_path_;

  Lazy<LocalSymbols> local_symbols_;
  Lazy<std::optional<Address>> selector_base_;
  Lazy<Range> objc_pool_;
  Lazy<std::vector<macho::Fixup>> variant_slots_;
  Lazy<AddressMap<Address>> function_copies_;
};

} // namespace uncache::dsc
