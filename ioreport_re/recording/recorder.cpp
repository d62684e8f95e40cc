#include "ioreport_re/recording/recorder.h"

#include "ioreport_re/recording/objects.h"
#include "support/error.h"

#include <zlib.h>

#include <fcntl.h>
#include <new>
#include <unistd.h>

namespace ioreport {
namespace {

gzFile create(const std::filesystem::path& path, Recorder::IfExists if_exists) {
  const int collision = if_exists == Recorder::IfExists::fail ? O_EXCL : O_TRUNC;
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | collision, 0666);
  if (descriptor < 0)
    throw uncache::system_error("create", path);
  // "h" codes bytes without looking for repeats: on digits, a fifth larger and four times as quick. "T" is plain text.
  gzFile file = gzdopen(descriptor, path.extension() == ".gz" ? "wh" : "wT");
  if (file == nullptr) {
    ::close(descriptor);
    throw std::bad_alloc();
  }
  return file;
}

} // namespace

Recorder::Recorder(std::filesystem::path path, const Machine& machine, IfExists if_exists)
    : path_(std::move(path)), file_(create(path_, if_exists), gzclose), columns_(machine),
      line_(recording::encode_header(machine)) {
  write_line();
}

void Recorder::append(const Snapshot& snapshot) {
  line_ = '[';
  line_ += recording::encode_head(count_++, snapshot);
  columns_.encode(snapshot, line_);
  write_line();
}

void Recorder::write_line() {
  line_ += '\n';
  if (gzfwrite(line_.data(), line_.size(), 1, file_.get()) != 1 || gzflush(file_.get(), Z_SYNC_FLUSH) != Z_OK)
    throw uncache::system_error("write", path_);
}

void Recorder::finish() {
  if (gzclose(file_.release()) != Z_OK)
    throw uncache::system_error("write", path_);
}

} // namespace ioreport
