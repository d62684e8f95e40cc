#include "support/line_reader.h"

#include "support/error.h"

#include <zlib.h>

#include <utility>

namespace uncache {
namespace {

// zlib returns what it could decompress of a stream that was cut short, and then 0 as at any end of file.
std::string read_chunk(gzFile file, unsigned size) {
  std::string chunk(size, '\0');
  const int count = gzread(file, chunk.data(), size);
  if (count < 0) {
    int code = 0;
    throw Error("cannot read {}", gzerror(file, &code)); // zlib's message starts with the path
  }
  chunk.resize(count);
  return chunk;
}

} // namespace

LineReader::LineReader(const std::filesystem::path& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw system_error("open", path);
  gzbuffer(file_.get(), 1U << 17);
  constexpr std::uintmax_t worth_a_thread = 4 << 20;
  std::error_code no_regular_file; // the read of a pipe might never end
  reads_ahead_ = std::filesystem::file_size(path, no_regular_file) >= worth_a_thread && !no_regular_file;
}

bool LineReader::refill() {
  constexpr unsigned small_chunk = 1U << 16, large_chunk = 1U << 20;
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  if (kept > longest_line)
    throw Error("{}: line {} is longer than the limit of {} MiB", path_.string(), line_number_ + 1, longest_line >> 20);
  const std::string chunk =
      ahead_ ? std::exchange(ahead_, std::nullopt)->finish() : read_chunk(file_.get(), small_chunk);
  if (reads_ahead_ && !chunk.empty())
    ahead_.emplace([file = file_.get()] { return read_chunk(file, large_chunk); });
  buffer_ += chunk;
  if (follows_cr_ || buffer_.find('\r', kept) != std::string::npos)
    end_lines_with_lf(kept);
  return !chunk.empty();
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
