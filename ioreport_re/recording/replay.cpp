#include "ioreport_re/recording/replay.h"

#include "ioreport_re/power/scenario.h"
#include "ioreport_re/recording/columns.h"
#include "ioreport_re/recording/objects.h"
#include "support/error.h"
#include "support/line_reader.h"

#include <utility>

namespace ioreport {
namespace {

using uncache::Error;
using uncache::LineReader;

// These stop a gzip bomb that is made of lines which mean nothing.
constexpr std::size_t most_lines_above = 100;
constexpr std::size_t most_blank_bytes = std::size_t{1} << 20;
constexpr std::size_t largest_scenario = std::size_t{32} << 20;

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

class Recording final : public Source {
public:
  Recording(std::string name, LineReader lines, Machine machine, Warn warn)
      : name_(std::move(name)), lines_(std::move(lines)), machine_(std::move(machine)), columns_(machine_),
        warn_(std::move(warn)) {}

  const Machine& machine() const override { return machine_; }
  bool is_live() const override { return false; }

  bool read(Snapshot& snapshot) override {
    const std::optional<std::string_view> line = next_line();
    if (!line)
      return false;
    try {
      decode(*line);
    } catch (const Error& error) {
      if (!lines_.line_is_unfinished())
        throw Error("{}: line {}: {}", name_, lines_.line_number(), error.what());
      if (warn_)
        warn_(std::format("{}: the last line was cut short, and is left out", name_));
      return false;
    }
    snapshot = head_;
    columns_.copy_to(snapshot);
    return true;
  }

private:
  std::optional<std::string_view> next_line() {
    for (std::size_t blank_bytes = 0; blank_bytes <= most_blank_bytes;) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line || !without_indent(*line).empty())
        return line;
      blank_bytes += line->size() + 1;
    }
    throw Error("{}: line {}: more than the limit of 1 MiB of blank lines", name_, lines_.line_number());
  }

  void decode(std::string_view line) {
    if (line.size() > recording::longest_head + columns_.longest_text())
      throw Error("longer than any sample of this machine can be");
    line = without_indent(line);
    const std::size_t head_end = line.rfind('}', recording::longest_head);
    if (!line.starts_with('[') || head_end == std::string_view::npos)
      throw Error("{}", line.contains(recording::format_tag)
                            ? "a second recording starts here; keep each in its own file"
                            : "this is not a sample");
    const std::uint64_t number = recording::decode_head(line.substr(1, head_end), head_);
    if (number != count_)
      throw Error("found sample {} where {} belongs; each is stored as a change to the one before", number, count_);
    if (head_.ticks < last_ticks_)
      throw Error("the clock goes backwards");
    columns_.decode(line.substr(head_end + 1), head_.ticks);
    last_ticks_ = head_.ticks;
    ++count_;
  }

  std::string name_;
  LineReader lines_;
  Machine machine_;
  recording::Columns columns_;
  Warn warn_;
  Snapshot head_;
  std::uint64_t count_ = 0;
  std::uint64_t last_ticks_ = 0;
};

/// Skips what people save above the data, such as a shell prompt.
std::optional<std::string> first_json_line(LineReader& lines) {
  while (lines.line_number() <= most_lines_above) {
    const std::optional<std::string_view> line = lines.next();
    if (!line)
      break;
    if (without_indent(*line).starts_with('{'))
      return std::string(*line);
  }
  return std::nullopt;
}

Machine read_header(const std::string& name, std::size_t line_number, std::string_view line) {
  try {
    return recording::decode_header(line);
  } catch (const Error& error) {
    throw Error("{}: line {}: {}", name, line_number, error.what());
  }
}

std::unique_ptr<Source> read_scenario(const std::string& name, LineReader& lines, std::string text) {
  while (const std::optional<std::string_view> line = lines.next()) {
    (text += '\n') += *line;
    if (text.size() > largest_scenario)
      throw Error("{} is no recording, and larger than the limit of 32 MiB for a scenario", name);
  }
  if (text.contains(recording::format_tag))
    throw Error("{} has been reformatted: a recording has one JSON value on each line", name);
  try {
    return parse_scenario(text);
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  }
}

} // namespace

std::unique_ptr<Source> try_open_replay(const std::filesystem::path& path, const Warn& warn) {
  LineReader lines(path);
  std::optional<std::string> first = first_json_line(lines);
  if (!first)
    return nullptr;
  if (!first->contains(recording::format_tag))
    return read_scenario(path.string(), lines, *std::move(first));
  Machine machine = read_header(path.string(), lines.line_number(), *first);
  return std::make_unique<Recording>(path.string(), std::move(lines), std::move(machine), warn);
}

std::unique_ptr<Source> open_replay(const std::filesystem::path& path, const Warn& warn) {
  std::unique_ptr<Source> source = try_open_replay(path, warn);
  if (!source)
    throw Error("{} is neither a recording nor a scenario's machine.json", path.string());
  return source;
}

} // namespace ioreport
