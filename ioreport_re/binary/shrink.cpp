#include "ioreport_re/binary/shrink.h"

#include "ioreport_re/core/legend.h"

#include <algorithm>
#include <bit>

namespace ioreport::binary {
namespace {

using namespace vectors;
using Path = Json::json_pointer;

constexpr std::size_t word_digits = 16;
constexpr std::size_t element_digits = 2 * sizeof(Element);

bool is_among(const std::string& key, std::initializer_list<std::string_view> keys) {
  return std::ranges::contains(keys, key);
}

bool is_optional(const std::string& key) {
  return is_among(key, {legend_key::group, legend_key::subgroup, legend_key::info, legend_key::unit, legend_key::config,
                        legend_key::elements, aggregate_key::options, aggregate_key::drivers, aggregate_key::groups,
                        "fail"});
}

void add_smaller_containers(const Json& value, const std::string& key, std::vector<Json>& smaller) {
  const bool is_branches = is_among(key, {aggregate_key::drivers, aggregate_key::groups});
  if (value.is_object()) {
    for (const auto& [name, item] : value.items())
      if (is_optional(name) || (is_branches && value.size() > 1))
        smaller.emplace_back(value).erase(name);
    return;
  }
  // Any other array is a channel's ID, type and optional name.
  const bool is_list = is_among(key, {legend_key::channels, legend_key::legend, "registry", "callback"});
  for (std::size_t index = is_list ? 0 : 2; index < value.size() && (key != "callback" || value.size() > 1); ++index)
    smaller.emplace_back(value).erase(index);
}

void add_smaller_data(const std::string& digits, std::vector<Json>& smaller) {
  if (digits.size() > element_digits)
    smaller.emplace_back(digits.substr(0, (digits.size() - 1) / element_digits * element_digits));
  for (std::size_t start = 0; start + word_digits <= digits.size(); start += word_digits)
    if (digits.find_first_not_of('0', start) < start + word_digits)
      smaller.emplace_back(std::string(digits).replace(start, word_digits, word_digits, '0'));
}

void add_smaller_words(std::uint64_t word, std::vector<Json>& smaller) {
  if (word != 0)
    smaller.emplace_back(hex_word(0));
  for (std::uint64_t rest = word; rest != 0; rest -= std::bit_floor(rest))
    smaller.emplace_back(hex_word(word - std::bit_floor(rest))); // one bit fewer
}

/// What might stand in the place of `value`, which lies under `key`. The boldest come first.
std::vector<Json> smaller_than(const Json& value, const std::string& key) {
  std::vector<Json> smaller;
  if (value.is_structured()) {
    add_smaller_containers(value, key, smaller);
  } else if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (is_among(key, {"$d", "buffer"}))
      add_smaller_data(text, smaller);
    else if (text.starts_with("0x"))
      add_smaller_words(to_word(value), smaller);
    else if (text.size() > 1)
      smaller.emplace_back("a");
  } else if (value.is_number() && value != 0) {
    smaller.emplace_back(0);
  }
  return smaller;
}

class Shrinker {
public:
  Shrinker(Json& vector, const std::function<bool(const Json&)>& still_differs)
      : vector_(vector), still_differs_(still_differs) {}

  /// Whether anything at or below `path` got smaller.
  bool shrink_at(const Path& path) {
    bool changed = false;
    while (replace_once(path))
      changed = true;
    if (const Json value = vector_[path]; value.is_structured() && path.back() != "fail") // a status of 0 is no failure
      for (const auto& [key, item] : value.items())
        changed |= shrink_at(path / key);
    return changed;
  }

private:
  bool replace_once(const Path& path) {
    for (Json& replacement : smaller_than(vector_[path], path.back())) {
      std::swap(vector_[path], replacement);
      if (still_differs_(vector_))
        return true;
      std::swap(vector_[path], replacement);
    }
    return false;
  }

  Json& vector_;
  const std::function<bool(const Json&)>& still_differs_;
};

} // namespace

Json shrink(Json vector, const std::function<bool(const Json&)>& still_differs) {
  Shrinker shrinker(vector, still_differs);
  for (bool changed = true; changed;) {
    changed = shrinker.shrink_at(Path("/inputs"));
    changed |= vector.contains("env") && shrinker.shrink_at(Path("/env"));
  }
  return vector;
}

} // namespace ioreport::binary
