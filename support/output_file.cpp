#include "support/output_file.h"

#include "support/error.h"
#include "support/signal_safe_set.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>

namespace uncache {
namespace {

constinit SignalSafeSet<OutputFile> unfinished_files;
constinit std::atomic<unsigned> files_started = 0;
constinit std::atomic<unsigned> threads_changing_files = 0;
constinit std::atomic<bool> discarding = false;

/// Holds off discard_all while a file and its entry in the set disagree. Once that has begun, the process is about to
/// end, and a thread that would make another file waits for that.
class ChangeGuard {
public:
  ChangeGuard() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask_);
    ++threads_changing_files;
    if (discarding) {
      --threads_changing_files;
      for (;;)
        ::pause();
    }
  }
  ChangeGuard(const ChangeGuard&) = delete;
  ChangeGuard& operator=(const ChangeGuard&) = delete;
  ~ChangeGuard() {
    --threads_changing_files;
    pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
  }

private:
  sigset_t mask_{};
};

} // namespace

OutputFile::OutputFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  const ChangeGuard guard;
  do {
    temporary_ = (destination_.parent_path() / std::format(".uncache-{}-{}", ::getpid(), files_started++)).string();
    file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  } while (file_.get() < 0 && errno == EEXIST);
  if (file_.get() < 0)
    throw system_error("create", destination_);
  unfinished_files.insert(this);
}

OutputFile::~OutputFile() {
  const ChangeGuard guard;
  if (!committed_)
    ::unlink(temporary_.c_str());
  unfinished_files.erase(this);
}

void OutputFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t count = std::min<std::size_t>(bytes.size(), 1U << 30); // macOS refuses more than INT_MAX
    const ssize_t written = ::pwrite(file_.get(), bytes.data(), count, static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR)
      continue;
    if (written < 0)
      throw system_error("write", destination_);
    bytes = bytes.subspan(written);
    offset += written;
  }
  size_ = std::max(size_, offset);
}

void OutputFile::append(std::string_view text) { write_at(size_, std::as_bytes(std::span(text))); }

void OutputFile::commit() {
  const ChangeGuard guard;
  if (!file_.close() || std::rename(temporary_.c_str(), destination_.c_str()) != 0)
    throw system_error("write", destination_);
  committed_ = true;
}

void OutputFile::discard_all() noexcept {
  discarding = true;
  while (threads_changing_files > 0) {
  }
  unfinished_files.for_each([](const OutputFile& file) { ::unlink(file.temporary_.c_str()); });
}

} // namespace uncache
