#include "ioreport_re/power/machine.h"

#include "support/byte_view.h"

namespace ioreport {
namespace {

template <typename T>
const T* find_sysctl(const Machine& machine, std::string_view name) {
  const auto found = machine.sysctls.find(name);
  return found == machine.sysctls.end() ? nullptr : std::get_if<T>(&found->second);
}

} // namespace

void Machine::add_channel(Channel channel, std::vector<std::string> states) {
  channels.push_back({std::move(channel), std::move(states), element_count()});
}

std::size_t Machine::element_count() const {
  return channels.empty() ? 0 : channels.back().first_element + channels.back().element_count();
}

std::optional<std::string_view> Machine::sysctl_text(std::string_view name) const {
  const auto* text = find_sysctl<std::string>(*this, name);
  return text != nullptr ? std::optional<std::string_view>(*text) : std::nullopt;
}

std::optional<std::int64_t> Machine::sysctl_number(std::string_view name) const {
  const auto* number = find_sysctl<std::int64_t>(*this, name);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::span<const std::byte> Machine::property(std::string_view path, std::string_view name) const {
  const auto node = registry.find(path);
  if (node == registry.end())
    return {};
  const auto found = node->second.find(name);
  return found == node->second.end() ? std::span<const std::byte>() : found->second;
}

std::string_view Machine::property_text(std::string_view path, std::string_view name) const {
  const uncache::ByteView bytes(property(path, name), "property");
  return bytes.padded_string(0, bytes.size());
}

std::optional<std::uint32_t> Machine::property_number(std::string_view path, std::string_view name) const {
  const uncache::ByteView bytes(property(path, name), "property");
  return bytes.holds(0, sizeof(std::uint32_t)) ? std::optional(bytes.read<std::uint32_t>(0)) : std::nullopt;
}

} // namespace ioreport
