#pragma once

#include "dsc/header.h"
#include "macho/format.h"
#include "support/byte_view.h"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace uncache::dsc {

struct MappingInfo {
  Range range;
  std::uint64_t file_offset = 0;
  std::uint32_t protection = 0; ///< the maximum, so that constant data counts as writable
  Range slide_info;             ///< offsets in the file
};

/// One file of a cache.
struct Subcache {
  std::filesystem::path path;
  macho::Uuid uuid{};      ///< what the main file expects
  Address start = 0;       ///< likewise
  bool is_symbols = false; ///< .symbols, which is no part of the address space
  ByteView bytes{};
  std::vector<MappingInfo> mappings{};
  std::string fault{}; ///< names the file and what is wrong with it, if anything is
};

/// Gives the bytes of a file, which must outlive the cache, or throws Error.
using FileReader = std::function<ByteView(const std::filesystem::path&)>;

/// The main file, then those that it lists. Only a fault of the main file throws.
[[nodiscard]] std::vector<Subcache> open_subcaches(const std::filesystem::path& main, const FileReader& read);

} // namespace uncache::dsc
