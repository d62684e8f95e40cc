#pragma once

#include "ioreport_re/power/figures.h"
#include "ioreport_re/power/machine.h"
#include "ioreport_re/powermetrics/captured.h"
#include "support/line_reader.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ioreport::powermetrics {

/// Reads the output of Apple's powermetrics, text or plist, of macOS 11 or later, a line at a time. Whatever is not
/// part of a report, such as a shell prompt, is passed over.
class CaptureParser {
public:
  /// Throws Error at a report that is damaged. Views in the result point into this object.
  std::optional<Figures> take_line(std::string_view line);

  /// The last report. A summary repeats the reports before it, so it is given only if there were none.
  std::optional<Figures> finish();

  /// Its sysctls and time zone, as far as they have been read. A tick is one nanosecond.
  [[nodiscard]] const Machine& machine() const { return store_.machine; }

private:
  std::optional<CapturedReport> take_plist_line(std::string_view line);
  std::optional<Figures> release(std::optional<CapturedReport> report);

  CaptureStore store_;
  std::optional<CapturedReport> text_report_;
  bool in_task_table_ = false;
  std::string document_;
  std::optional<Figures> summary_;
  bool has_sampled_ = false;
};

/// The same from a file, plain or gzip. Errors name the file and the line.
class Capture {
public:
  /// Throws Error if the file holds no report.
  explicit Capture(std::filesystem::path path);

  [[nodiscard]] const Machine& machine() const { return parser_.machine(); }

  /// Each report in turn. Apple's program stamps them in whole seconds. Views in them point into this object.
  std::optional<Figures> next();

private:
  std::optional<Figures> read();

  std::filesystem::path path_;
  uncache::LineReader lines_;
  CaptureParser parser_;
  std::optional<Figures> ahead_;
};

} // namespace ioreport::powermetrics
