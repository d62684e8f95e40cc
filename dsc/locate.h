#pragma once

#include <filesystem>
#include <optional>

namespace uncache::dsc {

/// The main file of the cache at `path`: that file, any of the cache's other files, or a folder that holds one cache.
[[nodiscard]] std::filesystem::path locate_cache(const std::filesystem::path& path);

/// Whether `path` is a file of a cache, or a folder with one in it.
[[nodiscard]] bool looks_like_cache(const std::filesystem::path& path);

/// The main file of the cache that this process runs on, if the system has one.
[[nodiscard]] std::optional<std::filesystem::path> system_cache();

} // namespace uncache::dsc
