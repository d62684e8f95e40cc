#include "macho/trie.h"

#include "support/error.h"

#include <string>
#include <vector>

// A node is the size of its value and that value, a count of children, and for each an edge's text and an offset.
namespace uncache::macho {
namespace {

/// Edges are a few bytes long, which a plain loop passes faster than a call to memchr.
void skip_edge(ByteCursor& cursor) {
  while (cursor.read<char>() != '\0') {
  }
}

} // namespace

std::optional<ByteView> Trie::find(std::string_view name) const {
  if (bytes_.empty())
    return std::nullopt;
  for (ByteCursor cursor(bytes_);;) { // each round consumes part of the name
    const std::uint64_t value_size = cursor.uleb();
    if (name.empty())
      return value_size != 0 ? std::optional(bytes_.slice(cursor.offset(), value_size)) : std::nullopt;
    cursor.skip(value_size);
    auto children = cursor.read<std::uint8_t>();
    for (; children > 0 && bytes_.read<char>(cursor.offset()) != name[0]; --children) {
      skip_edge(cursor);
      cursor.uleb();
    }
    if (children == 0 || name[0] == '\0')
      return std::nullopt;
    for (char letter = cursor.read<char>(); letter != '\0'; letter = cursor.read<char>()) {
      if (!name.starts_with(letter))
        return std::nullopt;
      name.remove_prefix(1);
    }
    cursor = ByteCursor(bytes_, cursor.uleb());
  }
}

void Trie::for_each(const std::function<void(std::string_view, ByteView)>& visit) const {
  struct Frame {
    std::uint64_t next_edge;
    std::size_t name_size;
    unsigned children;
  };
  std::vector<Frame> path;
  std::string name;
  // In a tree each byte is read once. Names may share their beginnings, but real ones expand by less than 10.
  std::uint64_t bytes_left = bytes_.size();
  std::uint64_t name_bytes_left = (64 * bytes_.size()) + (1 << 20);
  const auto spend = [&](std::uint64_t& budget, std::uint64_t size) {
    if (size > budget)
      throw Error("{}: it has a cycle, shared nodes or names of absurd length", bytes_.name());
    budget -= size;
  };
  const auto enter = [&](std::uint64_t node) {
    ByteCursor cursor(bytes_, node);
    const std::uint64_t value_size = cursor.uleb();
    const ByteView value = bytes_.slice(cursor.offset(), value_size);
    cursor.skip(value_size);
    const unsigned children = cursor.read<std::uint8_t>();
    spend(bytes_left, cursor.offset() - node);
    if (!value.empty()) {
      spend(name_bytes_left, name.size());
      visit(name, value);
    }
    if (children > 0)
      path.push_back({cursor.offset(), name.size(), children});
  };

  if (!bytes_.empty())
    enter(0);
  while (!path.empty()) {
    Frame& frame = path.back();
    ByteCursor cursor(bytes_, frame.next_edge);
    name.resize(frame.name_size);
    name += cursor.c_string();
    const std::uint64_t child = cursor.uleb();
    spend(bytes_left, cursor.offset() - frame.next_edge);
    frame.next_edge = cursor.offset();
    if (--frame.children == 0)
      path.pop_back();
    enter(child);
  }
}

} // namespace uncache::macho
