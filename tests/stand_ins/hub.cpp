#include "tests/stand_ins/iokit.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace stand_in {
namespace {

using ioreport::ChannelKey;
using ioreport::Element;

constexpr std::uint64_t token = 0x5'0000'0007; // wider than the memory type that is cut from it
constexpr std::size_t elements_per_page = 256;

class Hub final : public UserClient {
public:
  explicit Hub(std::function<bool(ChannelKey)> refuses) : refuses_(std::move(refuses)) {}

  IoResult<MethodReply> call(const MethodCall& method) override {
    if (method.selector == 0 && !std::exchange(is_open_, true))
      return MethodReply{};
    if (method.selector == 2 && is_open_ && method.scalars_out.size() == 1 && configure(method.struct_in)) {
      method.scalars_out[0] = token;
      return MethodReply{.scalar_count = 1};
    }
    if (method.selector == 3 && std::ranges::equal(method.scalars_in, std::array{token}) && update())
      return MethodReply{};
    return std::unexpected(bad_argument);
  }

  IoResult<std::span<const std::byte>> memory(std::uint32_t type) override {
    if (type != static_cast<std::uint32_t>(token))
      return std::unexpected(bad_argument);
    return std::as_bytes(std::span(buffer_));
  }

private:
  bool configure(std::span<const std::byte> list) {
    std::uint32_t count = 0;
    std::memcpy(&count, list.data(), std::min(sizeof count, list.size()));
    if (list.size() != 8 + (std::size_t{count} * 24))
      return false;
    for (std::size_t index = 0; index < count; ++index) {
      ChannelKey key;
      std::memcpy(&key.driver_id, &list[8 + (index * 24)], 8);
      std::memcpy(&key.channel_id, &list[16 + (index * 24)], 8);
      if (refuses_ && refuses_(key))
        return false;
      interests_.insert(key);
    }
    // A mapping is whole pages, so zeros follow the elements.
    buffer_.resize((wanted().size() / elements_per_page + 1) * elements_per_page);
    return true;
  }

  bool update() {
    const std::vector<Element> elements = wanted();
    if (elements.size() > buffer_.size())
      return false;
    std::ranges::fill(std::ranges::copy(elements, buffer_.begin()).out, buffer_.end(), Element{});
    return true;
  }

  std::vector<Element> wanted() const {
    std::vector<Element> elements = counters()();
    std::erase_if(elements, [&](const Element& element) { return !interests_.contains(element.key); });
    return elements;
  }

  std::function<bool(ChannelKey)> refuses_;
  bool is_open_ = false;
  std::set<ChannelKey> interests_;
  std::vector<Element> buffer_;
};

} // namespace

std::function<std::vector<Element>()>& counters() {
  static std::function<std::vector<Element>()> source = [] { return std::vector<Element>(); };
  return source;
}

Entry hub_entry(std::function<bool(ChannelKey)> refuses) {
  return {.id = 0x1'0000'0100,
          .name = "IOReportHub",
          .class_name = "IOReportHub",
          .open = [refuses = std::move(refuses)] { return std::make_unique<Hub>(refuses); }};
}

} // namespace stand_in
