#include "cli/uncache/inputs.h"

#include "cli/common/command.h"
#include "cli/common/console.h"
#include "dsc/image_search.h"
#include "dsc/locate.h"

#include <filesystem>
#include <utility>

namespace uncache::cli {

const dsc::Cache& Inputs::open_cache(const std::string& path) { return caches_.emplace_back(dsc::locate_cache(path)); }

const dsc::Cache* Inputs::optional_cache() {
  if (cache_ == nullptr) {
    if (!cache_path.empty())
      cache_ = &open_cache(cache_path);
    else if (const auto system = dsc::system_cache())
      cache_ = &open_cache(system->string());
  }
  return cache_;
}

const dsc::Cache& Inputs::cache() {
  if (optional_cache() == nullptr)
    throw UsageError("this system has no dyld shared cache; name one with --cache or $UNCACHE_CACHE");
  return *cache_;
}

const macho::Image& Inputs::open_file(const std::string& path) {
  const ByteView bytes = mapped_.emplace_back(path).view();
  const dsc::Cache* libraries = optional_cache();
  return in_context(path, [&]() -> const macho::Image& {
    const macho::Slice slice =
        macho::choose_slice(bytes, architecture, libraries != nullptr ? libraries->cpu() : macho::Cpu{});
    const bool cache_fits = libraries != nullptr && libraries->cpu().type == slice.cpu.type;
    return files_.emplace_back(slice.bytes, path, cache_fits ? libraries : nullptr).image();
  });
}

const macho::Image& Inputs::target(const std::string& name) {
  std::error_code unreadable;
  const bool is_file = std::filesystem::is_regular_file(name, unreadable);
  // An install name means the cache's image even where the system also has that file.
  const bool is_install_name = name.starts_with('/') && optional_cache() != nullptr && cache().index_of(name);
  if (is_file && !is_install_name &&
      (name.contains('/') || optional_cache() == nullptr || macho::looks_like_macho(MappedFile(name).view())))
    return open_file(name);
  if (name.contains('/') && optional_cache() == nullptr)
    return open_file(name); // fails, with the reason
  const std::size_t index = dsc::image_named(cache(), name);
  warn_of_missing_symbols(cache());
  return in_context(cache().entries()[index].path, [&]() -> const macho::Image& { return cache().image(index); });
}

void Inputs::warn_of_missing_symbols(const macho::AddressSpace& space) {
  for (const dsc::Cache& opened : caches_)
    if (const dsc::Subcache& last = opened.files().back(); &opened == &space && last.is_symbols && !last.fault.empty())
      if (!std::exchange(warned_, true))
        report("warning: local symbols are left out: " + last.fault);
}

} // namespace uncache::cli
