#include "macho/trie.h"

#include "support/error.h"

#include <string>
#include <vector>

// A node is the size of its value and that value, a count of children, and for each an edge's text and an offset.
namespace uncache::macho {
namespace {

/// The offset after the first byte from `offset` on that ends a string, or that ends a ULEB128 number. Both are a few
/// bytes long, so one look at eight is quicker than a loop or memchr.
template <bool IsNumber>
std::uint64_t skip(ByteView bytes, std::uint64_t offset) {
  constexpr std::uint64_t ones = 0x0101010101010101, tops = 0x80 * ones;
  for (; bytes.holds(offset, 8); offset += 8) {
    const auto eight = bytes.read<std::uint64_t>(offset);
    if (const std::uint64_t ends = (IsNumber ? ~eight : (eight - ones) & ~eight) & tops; ends != 0)
      return offset + (std::countr_zero(ends) / 8) + 1;
  }
  while (bytes.read<std::uint8_t>(offset) >= (IsNumber ? 0x80 : 1))
    ++offset;
  return offset + 1;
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
    std::uint64_t edge = cursor.offset();
    for (; children > 0 && bytes_.read<char>(edge) != name[0]; --children)
      edge = skip<true>(bytes_, skip<false>(bytes_, edge));
    if (children == 0 || name[0] == '\0')
      return std::nullopt;
    cursor = ByteCursor(bytes_, edge);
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
