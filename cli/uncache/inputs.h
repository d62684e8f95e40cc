#pragma once

#include "dsc/cache.h"
#include "macho/file.h"
#include "support/mapped_file.h"

#include <deque>
#include <optional>
#include <string>

namespace uncache::cli {

/// The options that all commands share, and the cache and files that they name, each opened on first use.
class Inputs {
public:
  std::string cache_path;
  std::string architecture;
  bool json = false;

  /// From --cache, $UNCACHE_CACHE or the running Mac. Throws if there is none.
  const dsc::Cache& cache();
  /// Null if none is named and the system has none.
  const dsc::Cache* optional_cache();
  /// Any other cache, given as --cache takes it.
  const dsc::Cache& open_cache(const std::string& path);

  /// A TARGET: the path of a Mach-O file, whose imports are resolved in the cache if there is one, or an image's name.
  const macho::Image& target(const std::string& name);

  /// Call before showing or writing local symbols: warns, once, if the file that has them is missing.
  void warn_of_missing_symbols(const macho::AddressSpace& space);

private:
  const macho::Image& open_file(const std::string& path);

  const dsc::Cache* cache_ = nullptr;
  std::deque<dsc::Cache> caches_;
  std::deque<MappedFile> mapped_;
  std::deque<macho::File> files_;
  bool warned_ = false;
};

} // namespace uncache::cli
