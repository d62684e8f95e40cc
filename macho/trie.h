#pragma once

#include "support/byte_view.h"

#include <functional>
#include <optional>
#include <string_view>

namespace uncache::macho {

/// The prefix tree of export tries and of a cache's table of paths. It maps names to bytes.
class Trie {
public:
  Trie() = default;
  explicit Trie(ByteView bytes) : bytes_(bytes) {}

  [[nodiscard]] ByteView bytes() const { return bytes_; }
  [[nodiscard]] std::optional<ByteView> find(std::string_view name) const;
  /// The name is valid during the call only. Throws on a cycle.
  void for_each(const std::function<void(std::string_view name, ByteView value)>& visit) const;

private:
  ByteView bytes_;
};

} // namespace uncache::macho
