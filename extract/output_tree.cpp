#include "extract/output_tree.h"

#include "support/output_file.h"

#include <cerrno>
#include <ranges>
#include <sys/stat.h>
#include <unistd.h>

namespace uncache::extract {
namespace fs = std::filesystem;
namespace {

std::string relative_path(std::string_view install_name) {
  std::string path;
  for (const auto part : install_name | std::views::split('/')) {
    const std::string_view name(part);
    if (name == "..")
      throw Error("its path leads out of the output folder");
    if (!name.empty() && name != ".")
      (path += path.empty() ? "" : "/") += name;
  }
  if (path.empty())
    throw Error("its path is empty");
  return path;
}

std::string parent_of(const std::string& relative) {
  return relative.substr(0, relative.contains('/') ? relative.rfind('/') : 0);
}

} // namespace

fs::path path_in(const fs::path& root, std::string_view install_name) { return root / relative_path(install_name); }

OutputTree::OutputTree(fs::path root) : root_(std::move(root)), folders_{""} {
  std::error_code error;
  fs::create_directories(root_, error);
  if (error)
    throw Error("cannot create {}: {}", root_.string(), error.message());
}

void OutputTree::make_folder(const std::string& relative) {
  if (const std::scoped_lock lock(mutex_); folders_.contains(relative))
    return;
  make_folder(parent_of(relative));
  const std::string path = root_.string() + '/' + relative;
  if (::mkdir(path.c_str(), 0777) != 0) {
    struct stat status{};
    if (errno != EEXIST || ::lstat(path.c_str(), &status) != 0)
      throw system_error("create", path);
    if (!S_ISDIR(status.st_mode))
      throw Error("{} is in the way: it is {}", path, S_ISLNK(status.st_mode) ? "a symbolic link" : "not a folder");
  }
  const std::scoped_lock lock(mutex_);
  folders_.insert(relative);
}

fs::path OutputTree::prepare(const std::string& relative) {
  make_folder(parent_of(relative));
  return root_ / relative;
}

void OutputTree::write(std::string_view install_name, const ExtractedImage& image) {
  OutputFile file(prepare(relative_path(install_name)));
  file.write_at(0, image.segments);
  file.write_at(image.segments.size(), image.linkedit.bytes());
  file.commit();
}

void OutputTree::link(std::string_view alias, std::string_view install_name) {
  const std::string relative = relative_path(alias);
  const fs::path path = prepare(relative);
  const fs::path target = fs::path(relative_path(install_name)).lexically_relative(parent_of(relative));
  if (::symlink(target.c_str(), path.c_str()) == 0)
    return;
  struct stat status{};
  if (errno != EEXIST || ::lstat(path.c_str(), &status) != 0)
    throw system_error("create", path);
  // Where case is ignored, an alias can be the image's own name.
  if (S_ISLNK(status.st_mode) && (::unlink(path.c_str()) != 0 || ::symlink(target.c_str(), path.c_str()) != 0))
    throw system_error("create", path);
}

} // namespace uncache::extract
