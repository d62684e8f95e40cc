#include "ioreport_re/recording/columns.h"

#include "support/error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>

namespace ioreport::recording {
namespace {

using uncache::Error;

constexpr std::size_t value_columns = std::tuple_size_v<decltype(Element::values)>;

std::uint64_t to_thousandths(std::optional<double> value) {
  return value && std::abs(*value) < 1e15 ? std::llround(*value * 1e3) : no_value; // NaN fails the comparison
}

std::optional<double> from_thousandths(std::uint64_t word) {
  return word == no_value ? std::nullopt : std::optional(static_cast<double>(static_cast<std::int64_t>(word)) / 1e3);
}

void append_number(std::string& out, std::uint64_t word) {
  std::array<char, 20> digits{};
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + 20, static_cast<std::int64_t>(word)).ptr);
}

/// `entry(index)` gives the number to write, or nothing for a field that stays as it was.
void write_list(std::string& out, std::size_t size, auto entry) {
  out += ",[";
  std::size_t next = 0;
  for (std::size_t index = 0; index < size; ++index) {
    const std::optional<std::uint64_t> number = entry(index);
    if (!number)
      continue;
    if (next != 0)
      out += ',';
    if (index != next) {
      out += '[';
      append_number(out, index - next);
      out += "],";
    }
    append_number(out, *number);
    next = index + 1;
  }
  out += ']';
}

std::optional<std::uint64_t> change(std::uint64_t before, std::uint64_t after) {
  return before == after ? std::nullopt : std::optional(after - before);
}

class ListParser {
public:
  explicit ListParser(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {}

  /// Calls `apply(index, number)` for each number of the next list, which has room for `size`.
  void read_list(std::size_t size, auto apply) {
    expect(',');
    expect('[');
    if (accept(']'))
      return;
    std::size_t index = 0;
    do {
      const bool is_skip = accept('[');
      const std::uint64_t number = read_number();
      const std::uint64_t fields = is_skip ? number : 1;
      if (fields > size - index)
        throw Error("a list runs past the {} entries that the first line declares", size);
      if (is_skip)
        expect(']');
      else
        apply(index, number);
      index += fields;
    } while (accept(','));
    expect(']');
  }

  void finish() {
    expect(']');
    skip_spaces();
    if (next_ != end_)
      fail("the end of the line");
  }

private:
  void skip_spaces() {
    while (next_ != end_ && (*next_ == ' ' || *next_ == '\t'))
      ++next_;
  }

  bool accept(char wanted) {
    skip_spaces();
    const bool found = next_ != end_ && *next_ == wanted;
    next_ += found ? 1 : 0;
    return found;
  }

  void expect(char wanted) {
    if (!accept(wanted))
      fail({&wanted, 1});
  }

  std::uint64_t read_number() {
    skip_spaces();
    std::int64_t number = 0;
    const auto [after, problem] = std::from_chars(next_, end_, number);
    if (problem != std::errc())
      fail("a 64-bit integer");
    next_ = after;
    return number;
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw Error("expected {} but found \"{}\"", wanted, std::string_view(next_, end_).substr(0, 24));
  }

  const char* next_;
  const char* end_;
};

} // namespace

Columns::Columns(const Machine& machine)
    : elements_(machine.element_count()), sensors_(machine.sensors.size(), no_value) {
  for (const MachineChannel& channel : machine.channels)
    keys_.insert(keys_.end(), channel.element_count(), channel.channel.key);
}

std::size_t Columns::longest_text() const {
  return 32 * (elements_.size() * (2 + value_columns) + sensors_.size() + 8);
}

void Columns::encode(const Snapshot& snapshot, std::string& out) {
  const std::vector<Element>& now = snapshot.elements;
  if (now.size() != elements_.size())
    throw Error("a snapshot has {} elements, but its machine has {}", now.size(), elements_.size());

  write_list(out, now.size(), [&](std::size_t i) { return change(elements_[i].type.word(), now[i].type.word()); });
  std::uint64_t last_time = snapshot.ticks;
  write_list(out, now.size(), [&](std::size_t i) -> std::optional<std::uint64_t> {
    if (now[i].timestamp == elements_[i].timestamp)
      return std::nullopt;
    return now[i].timestamp - std::exchange(last_time, now[i].timestamp);
  });
  for (std::size_t slot = 0; slot < value_columns; ++slot)
    write_list(out, now.size(), [&](std::size_t i) { return change(elements_[i].values[slot], now[i].values[slot]); });
  write_list(out, sensors_.size(), [&](std::size_t i) {
    const std::uint64_t value = to_thousandths(i < snapshot.sensors.size() ? snapshot.sensors[i] : std::nullopt);
    return change(std::exchange(sensors_[i], value), value);
  });
  out += ']';
  elements_ = now;
}

void Columns::decode(std::string_view text, std::uint64_t ticks) {
  ListParser parser(text);
  const std::span elements(elements_);
  parser.read_list(elements.size(), [&](std::size_t i, std::uint64_t number) {
    const std::uint64_t word = elements[i].type.word() + number;
    elements[i].type = ChannelType::from_word(word);
    elements[i].key = word == 0 ? ChannelKey{} : keys_[i];
  });
  std::uint64_t last_time = ticks;
  parser.read_list(elements.size(),
                   [&](std::size_t i, std::uint64_t number) { elements[i].timestamp = last_time += number; });
  for (std::size_t slot = 0; slot < value_columns; ++slot)
    parser.read_list(elements.size(), [&](std::size_t i, std::uint64_t number) { elements[i].values[slot] += number; });
  parser.read_list(sensors_.size(), [&](std::size_t i, std::uint64_t number) { sensors_[i] += number; });
  parser.finish();
}

void Columns::copy_to(Snapshot& snapshot) const {
  snapshot.elements = elements_;
  snapshot.sensors.resize(sensors_.size());
  std::ranges::transform(sensors_, snapshot.sensors.begin(), from_thousandths);
}

} // namespace ioreport::recording
