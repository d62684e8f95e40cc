#include "ioreport_re/powermetrics/plist_writer.h"

#include "ioreport_re/powermetrics/report.h"
#include "support/escape.h"

#include <cmath>

namespace ioreport::powermetrics {

PlistWriter& PlistWriter::key(std::string_view name) {
  out_.append("<key>").append(name).append("</key>");
  return *this;
}

PlistWriter& PlistWriter::on_next_line() {
  out_ += '\n';
  return *this;
}

void PlistWriter::integer(std::uint64_t value) { append(out_, "<integer>{}</integer>\n", value); }
void PlistWriter::signed_integer(std::int64_t value) { append(out_, "<integer>{}</integer>\n", value); }
void PlistWriter::rounded(double value) { append(out_, "<integer>{:.0f}</integer>\n", value); }
void PlistWriter::truncated(double value) { rounded(std::trunc(value)); }
void PlistWriter::real(double value) { append(out_, "<real>{:g}</real>\n", value); }
void PlistWriter::boolean(bool value) { out_ += value ? "<true/>\n" : "<false/>\n"; }
void PlistWriter::date(std::string_view text) { append(out_, "<date>{}</date>\n", text); }

// Not for_markup, which would also escape the quotes that Apple's program leaves alone.
void PlistWriter::string(std::string_view text) {
  out_ += "<string>";
  for (const char& c : uncache::for_terminal(text))
    out_ += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string_view(&c, 1);
  out_ += "</string>\n";
}

} // namespace ioreport::powermetrics
