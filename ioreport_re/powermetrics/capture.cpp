#include "ioreport_re/powermetrics/capture.h"

#include "ioreport_re/powermetrics/plist_reader.h"
#include "ioreport_re/powermetrics/text_reader.h"
#include "support/error.h"

#include <algorithm>
#include <utility>

namespace ioreport::powermetrics {
namespace {

constexpr std::size_t largest_document = std::size_t{64} << 20;
constexpr std::string_view no_break_space = "\xC2\xA0";

/// Without the NUL that separates plists, or the indentation of a pasted block.
std::string_view trimmed(std::string_view line) {
  constexpr std::string_view blanks{" \t\0", 3};
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

/// Without the colour codes of a terminal's log, and with spaces for the no-break spaces of a web page.
std::string undecorated(std::string_view line) {
  std::string plain;
  while (!line.empty()) {
    std::size_t length = 1;
    if (line.starts_with("\x1b[")) {
      length = std::min(line.find_first_not_of("0123456789;?", 2), line.size() - 1) + 1;
    } else if (line.starts_with(no_break_space)) {
      length = no_break_space.size();
      plain += ' ';
    } else {
      plain += line.front();
    }
    line.remove_prefix(length);
  }
  return plain;
}

} // namespace

std::optional<Figures> CaptureParser::take_line(std::string_view line) {
  std::string plain;
  if (line.contains('\x1b') || line.contains(no_break_space))
    line = plain = undecorated(line);
  line = trimmed(line);
  if (!document_.empty() || (!in_task_table_ && line.starts_with('<') && line.contains("<plist")))
    return release(take_plist_line(line));
  if (std::optional<CapturedReport> next = read_heading(line, store_)) {
    in_task_table_ = false;
    return release(std::exchange(text_report_, std::move(next)));
  }
  if (line.starts_with("*** ") || line.starts_with("**** ")) {
    if (line.ends_with(" ***") || line.ends_with(" ****"))
      in_task_table_ = line == "*** Running tasks ***";
  } else if (!text_report_) {
    read_header_line(line, store_);
  } else if (!in_task_table_) { // a process may have any name
    read_report_line(line, text_report_->figures, store_);
  }
  return std::nullopt;
}

std::optional<CapturedReport> CaptureParser::take_plist_line(std::string_view line) {
  if (const std::size_t start = line.find("<plist"); start != std::string_view::npos) {
    document_.clear(); // one that was cut short, with another run appended, is dropped
    line.remove_prefix(start);
  }
  if (line.starts_with("<key>kern_bootargs</key>") && line.ends_with("</string>"))
    return std::nullopt; // Apple's program does not escape them, so this line may not be XML
  if (document_.size() + line.size() > largest_document)
    throw uncache::Error("a report may have at most {} MiB", largest_document >> 20);
  const std::size_t end = line.find("</plist>");
  document_.append(line.substr(0, end)).push_back('\n');
  if (end == std::string_view::npos)
    return std::nullopt;
  return read_plist(std::exchange(document_, {}) + "</plist>", store_);
}

std::optional<Figures> CaptureParser::release(std::optional<CapturedReport> report) {
  if (!report || report->figures.ticks == 0) // the report on the time since boot does not say how long that is
    return std::nullopt;
  complete(report->figures);
  if (report->is_summary) {
    summary_ = std::move(report->figures);
    return std::nullopt;
  }
  has_sampled_ = true;
  return std::move(report->figures);
}

std::optional<Figures> CaptureParser::finish() {
  if (std::optional<Figures> last = release(std::exchange(text_report_, std::nullopt)))
    return last;
  return has_sampled_ ? std::nullopt : std::exchange(summary_, std::nullopt);
}

Capture::Capture(std::filesystem::path path) : path_(std::move(path)), lines_(path_), ahead_(read()) {
  if (!ahead_)
    throw uncache::Error("{}: it holds no report of powermetrics, neither a \"Sampled system activity\" heading nor "
                         "a whole plist",
                         path_.string());
}

std::optional<Figures> Capture::next() { return ahead_ ? std::exchange(ahead_, std::nullopt) : read(); }

std::optional<Figures> Capture::read() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    try {
      if (std::optional<Figures> figures = parser_.take_line(*line))
        return figures;
    } catch (const uncache::Error& error) {
      if (!lines_.line_is_unfinished()) // else the program was stopped while it wrote this line
        throw uncache::Error("{}, line {}: {}", path_.string(), lines_.line_number(), error.what());
    }
  }
  return parser_.finish();
}

} // namespace ioreport::powermetrics
