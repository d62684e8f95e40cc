#include "dsc/locate.h"

#include "dsc/header.h"
#include "support/error.h"
#include "support/mapped_file.h"

#include <algorithm>
#include <dlfcn.h>
#include <vector>

namespace uncache::dsc {
namespace fs = std::filesystem;
namespace {

std::optional<Header> header_of(const fs::path& path) {
  try {
    return Header::read(MappedFile(path).view());
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool is_main_file(const fs::path& path) { return header_of(path).transform(&Header::is_main).value_or(false); }

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

std::vector<fs::path> main_files_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
    if (entry.is_regular_file(unreadable) && is_main_file(entry))
      found.push_back(entry);
  std::ranges::sort(found);
  return found;
}

/// The other files are named after the main one, with one or two extensions more.
std::optional<fs::path> main_file_beside(fs::path path) {
  while (!is_main_file(path)) {
    if (!path.has_extension())
      return std::nullopt;
    path.replace_extension();
  }
  return path;
}

} // namespace

fs::path locate_cache(const fs::path& path) {
  if (is_folder(path)) {
    const std::vector<fs::path> found = main_files_in(path);
    if (found.size() == 1)
      return found.front();
    std::string names;
    for (const fs::path& main : found)
      names += (names.empty() ? "" : ", ") + main.filename().string();
    throw found.empty() ? Error("{} holds no dyld shared cache", path.string())
                        : Error("{} holds several caches; name one of {}", path.string(), names);
  }
  const MappedFile file(path);
  if (const auto main = main_file_beside(path))
    return *main;
  in_context(path.string(), [&] { return Header::read(file.view()); });
  throw Error("{} is one part of a cache, and its main file is not beside it", path.string());
}

bool looks_like_cache(const fs::path& path) {
  if (is_folder(path))
    return !main_files_in(path).empty();
  std::error_code unreadable;
  const std::string name = path.filename().string();
  const bool has_cache_name = name.starts_with("dyld_shared_cache") || name.starts_with("dyld_sim_shared_cache");
  return fs::is_regular_file(path, unreadable) && (has_cache_name || header_of(path));
}

std::optional<fs::path> system_cache() {
  // libdyld has had this since macOS 10.11. It knows the architecture and the cryptex, so no folder needs searching.
  const auto file_path = reinterpret_cast<const char* (*)()>(::dlsym(RTLD_DEFAULT, "dyld_shared_cache_file_path"));
  const char* path = file_path != nullptr ? file_path() : nullptr;
  return path != nullptr ? std::optional<fs::path>(path) : std::nullopt;
}

} // namespace uncache::dsc
