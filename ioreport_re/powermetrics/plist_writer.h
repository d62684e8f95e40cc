#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ioreport::powermetrics {

/// Appends XML as Apple's program lays it out: nothing is indented, and a key shares its line with a scalar.
class PlistWriter {
public:
  explicit PlistWriter(std::string& out) : out_(out) {}

  /// A whole document, whose top dictionary `fill` writes.
  void document(auto fill) {
    out_ += "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" "
            "\"http://www.apple.com/DTDs/PropertyList-1.0.dtd\">\n<plist version=\"1.0\">\n";
    dictionary(fill);
    out_ += "</plist>\n";
  }

  void dictionary(auto fill) {
    out_ += "<dict>\n";
    fill();
    out_ += "</dict>\n";
  }

  void dictionary(std::string_view name, auto fill) { key(name).on_next_line().dictionary(fill); }

  /// An array with a dictionary for each item, which `fill(item)` writes.
  void array(std::string_view name, const auto& items, auto fill) {
    key(name).on_next_line().out_ += "<array>\n";
    for (const auto& item : items)
      dictionary([&] { fill(item); });
    out_ += "</array>\n";
  }

  PlistWriter& key(std::string_view name);
  PlistWriter& on_next_line();

  void integer(std::uint64_t value);
  void signed_integer(std::int64_t value);
  /// An integer, from a number of any size.
  void rounded(double value);
  void truncated(double value);
  void real(double value);
  void boolean(bool value);
  void string(std::string_view text);
  void date(std::string_view text);

private:
  std::string& out_;
};

} // namespace ioreport::powermetrics
