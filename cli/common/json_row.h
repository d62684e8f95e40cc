#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace uncache::cli {

/// Appends one line of JSON Lines to a string, for commands that print rows by the million:
/// `JsonRow(out).address("address", a).field("symbol", name).end();`. An empty optional is written as null.
class JsonRow {
public:
  explicit JsonRow(std::string& out) : out_(out) { out_ += '{'; }

  JsonRow& field(std::string_view key, std::string_view text);
  JsonRow& field(std::string_view key, std::integral auto value) {
    if constexpr (std::same_as<decltype(value), bool>)
      return raw(key, value ? "true" : "false");
    else
      return raw(key, std::to_string(value));
  }
  template <typename T>
  JsonRow& field(std::string_view key, const std::optional<T>& value) {
    return value ? field(key, *value) : raw(key, "null");
  }

  /// As a string such as "0x1800a4000".
  JsonRow& address(std::string_view key, std::optional<std::uint64_t> value);

  /// A list, with `write(out, item)` appending each item as JSON.
  JsonRow& list(std::string_view key, const auto& items, auto write) {
    raw(key, "[");
    for (bool first = true; const auto& item : items) {
      out_ += first ? "" : ",";
      first = false;
      write(out_, item);
    }
    out_ += ']';
    return *this;
  }
  JsonRow& strings(std::string_view key, const auto& items) { return list(key, items, append_string); }

  /// Ends the line. `close` ends an object inside a list.
  void end() { out_ += "}\n"; }
  void close() { out_ += '}'; }

  static void append_string(std::string& out, std::string_view text);

private:
  JsonRow& raw(std::string_view key, std::string_view json);

  std::string& out_;
  bool first_ = true;
};

} // namespace uncache::cli
