#include "support/mapped_file.h"

#include "support/descriptor.h"
#include "support/error.h"
#include "support/signal_safe_set.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace uncache {
namespace {
constinit SignalSafeSet<MappedFile> mapped_files;
} // namespace

MappedFile::MappedFile(const std::filesystem::path& path) : path_(path.string()) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file.get() < 0 || ::fstat(file.get(), &status) != 0)
    throw system_error("open", path);
  if (!S_ISREG(status.st_mode))
    throw Error("{} is not a regular file", path_);
  if (status.st_size == 0)
    return;
  const auto size = static_cast<std::size_t>(status.st_size);
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED)
    throw system_error("map", path);
  bytes_ = {static_cast<const std::byte*>(start), size};
  mapped_files.insert(this);
}

MappedFile::~MappedFile() {
  if (bytes_.empty())
    return;
  mapped_files.erase(this);
  ::munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

const char* MappedFile::path_at(const void* address) noexcept {
  const char* found = nullptr;
  mapped_files.for_each([&](const MappedFile& file) {
    const auto start = reinterpret_cast<std::uintptr_t>(file.bytes_.data());
    if (reinterpret_cast<std::uintptr_t>(address) - start < file.bytes_.size())
      found = file.path_.c_str();
  });
  return found;
}

} // namespace uncache
