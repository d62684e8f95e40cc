#include "support/line_reader.h"

#include "support/error.h"

#include <zlib.h>

namespace uncache {

LineReader::LineReader(const std::filesystem::path& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw system_error("open", path);
  gzbuffer(file_.get(), 1U << 17);
}

// zlib returns what it could decompress of a stream that was cut short, and then 0 as at any end of file.
bool LineReader::refill() {
  constexpr unsigned chunk = 1U << 16;
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  if (kept > longest_line)
    throw Error("{}: line {} is longer than the limit of {} MiB", path_.string(), line_number_ + 1, longest_line >> 20);
  buffer_.resize(kept + chunk);
  const int count = gzread(file_.get(), &buffer_[kept], chunk);
  if (count < 0) {
    int code = 0;
    throw Error("cannot read {}", gzerror(file_.get(), &code)); // zlib's message starts with the path
  }
  buffer_.resize(kept + count);
  if (follows_cr_ || buffer_.find('\r', kept) != std::string::npos)
    end_lines_with_lf(kept);
  return count > 0;
}

void LineReader::end_lines_with_lf(std::size_t from) {
  std::size_t size = from;
  for (const char letter : std::string_view(buffer_).substr(from)) {
    if (letter != '\n' || !follows_cr_)
      buffer_[size++] = letter == '\r' ? '\n' : letter;
    follows_cr_ = letter == '\r';
  }
  buffer_.resize(size);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - start_;
    if (!refill())
      break;
    end = buffer_.find('\n', searched);
  }
  unfinished_ = end == std::string::npos;
  if (unfinished_ && start_ == buffer_.size())
    return std::nullopt;

  std::string_view line = std::string_view(buffer_).substr(start_, unfinished_ ? std::string::npos : end - start_);
  start_ = unfinished_ ? buffer_.size() : end + 1;
  if (line_number_++ == 0 && line.starts_with("\xEF\xBB\xBF"))
    line.remove_prefix(3);
  return line;
}

} // namespace uncache
