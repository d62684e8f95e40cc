#pragma once

#include "extract/extractor.h"

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>

namespace uncache::extract {

/// Where an image goes. Throws for a name that would lead out of `root`.
[[nodiscard]] std::filesystem::path path_in(const std::filesystem::path& root, std::string_view install_name);

/// A folder of images at their install names. Nothing is ever written outside it: a name with `..` is refused, and so
/// is a symbolic link on the way. It may be used from several threads.
class OutputTree {
public:
  explicit OutputTree(std::filesystem::path root);

  /// The file appears whole or not at all.
  void write(std::string_view install_name, const ExtractedImage& image);
  /// A relative link. It replaces an earlier link, but never a file.
  void link(std::string_view alias, std::string_view install_name);

private:
  void make_folder(const std::string& relative);
  std::filesystem::path prepare(const std::string& relative);

  std::filesystem::path root_;
  std::mutex mutex_;
  std::unordered_set<std::string> folders_;
};

} // namespace uncache::extract
