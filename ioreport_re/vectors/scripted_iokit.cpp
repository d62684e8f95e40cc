#include "ioreport_re/vectors/scripted_iokit.h"

#include <algorithm>
#include <utility>

namespace ioreport::vectors {
namespace {

constexpr Port hub_port = 0x101;
constexpr Port connection_port = 0x102;
constexpr Port iterator_port = 0x103;
constexpr Port first_service_port = 0x1000;
constexpr IoStatus invalid_port = 0x1000'0003; // MACH_SEND_INVALID_DEST
constexpr std::uint32_t scripted_update_selector = 3;

bool service_matches(const Json& service, const Json& matching) {
  if (matching.contains("IOProviderClass") && matching["IOProviderClass"] != member(service, "class"))
    return false;
  for (const auto& [key, wanted] : member(matching, "IOPropertyMatch").items())
    if (member(member(service, "properties"), key.c_str()) != wanted)
      return false;
  return true;
}

} // namespace

Port ScriptedIoKit::service_port(const Json& index) {
  return index.is_null() ? 0 : first_service_port + index.get<Port>();
}

Json ScriptedIoKit::take_log() { return std::exchange(log_, Json::array()); }

const Json& ScriptedIoKit::service(Port port) const {
  static const Json absent;
  const Json& registry = member(env_, "registry");
  return port - first_service_port < registry.size() ? registry.at(port - first_service_port) : absent;
}

IoResult<> ScriptedIoKit::log(const std::string& name, Json entry) {
  entry.emplace("call", name);
  log_.push_back(std::move(entry));
  const Json& status = member(member(env_, "fail"), name.c_str());
  return status.is_null() ? IoResult<>() : std::unexpected(static_cast<IoStatus>(to_word(status)));
}

Port ScriptedIoKit::matching_service(const Property::Dictionary& matching) {
  const Json dictionary = property_json({matching});
  const bool is_found = log("IOServiceGetMatchingService", {{"matching", dictionary}}).has_value();
  return is_found && service_matches({{"class", "IOReportHub"}}, dictionary) ? hub_port : 0;
}

IoResult<Port> ScriptedIoKit::matching_services(const Property::Dictionary& matching) {
  const Json dictionary = property_json({matching});
  matches_.clear();
  handed_out_ = 0;
  for (Port port = first_service_port; !service(port).is_null(); ++port)
    if (service_matches(service(port), dictionary))
      matches_.push_back(port);
  return log("IOServiceGetMatchingServices", {{"matching", dictionary}}).transform([] { return iterator_port; });
}

// Vectors have no planes.
Port ScriptedIoKit::entry_from_path(const std::string& /*path*/) { return 0; }
IoResult<Port> ScriptedIoKit::child_iterator(Port /*entry*/, const std::string& /*plane*/) { return 0; }

Port ScriptedIoKit::iterator_next(Port iterator) {
  return iterator_is_valid(iterator) && handed_out_ < matches_.size() ? matches_[handed_out_++] : 0;
}

bool ScriptedIoKit::iterator_is_valid(Port iterator) {
  const Json& limit = member(env_, "iterator_valid_for");
  return iterator == iterator_port && (limit.is_null() || handed_out_ < limit.get<std::size_t>());
}

// NOLINTNEXTLINE(bugprone-exception-escape): only allocation can fail
void ScriptedIoKit::release(Port object) noexcept {
  if (object == hub_port)
    log_.push_back({{"call", "IOObjectRelease"}});
}

IoResult<std::string> ScriptedIoKit::entry_name(Port entry) {
  const Json& name = member(service(entry), "name");
  return name.is_null() ? std::unexpected(invalid_port) : IoResult<std::string>(name.get<std::string>());
}

IoResult<std::uint64_t> ScriptedIoKit::entry_id(Port entry) {
  const Json& id = member(service(entry), "id");
  return id.is_null() ? std::unexpected(invalid_port) : IoResult<std::uint64_t>(to_word(id));
}

std::optional<Property> ScriptedIoKit::property(Port entry, const std::string& key) {
  const Json& value = member(member(service(entry), "properties"), key.c_str());
  return value.is_null() ? std::nullopt : std::optional(to_property(value));
}

IoResult<Property> ScriptedIoKit::properties(Port entry) { return to_property(member(service(entry), "properties")); }

IoResult<Port> ScriptedIoKit::open(Port service, std::uint32_t type) {
  const IoResult<> status = log("IOServiceOpen", {{"type", type}});
  return service == hub_port ? status.transform([] { return connection_port; }) : std::unexpected(invalid_port);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only allocation can fail
void ScriptedIoKit::close(Port /*connection*/) noexcept { log_.push_back({{"call", "IOServiceClose"}}); }

IoResult<MethodReply> ScriptedIoKit::call(Port connection, const MethodCall& method) {
  Json scalars = Json::array();
  for (const std::uint64_t scalar : method.scalars_in)
    scalars.push_back(hex_word(scalar));
  std::string structure = hex_bytes(method.struct_in);
  if (structure.size() >= 16)
    structure.replace(8, 8, 8, '0'); // the padding after the count
  const IoResult<> status =
      log(std::format("selector {}", method.selector), {{"call", "IOConnectCallMethod"},
                                                        {"selector", method.selector},
                                                        {"scalars_in", scalars},
                                                        {"struct_in", structure},
                                                        {"scalars_out", method.scalars_out.size()}});
  if (!status || connection != connection_port)
    return std::unexpected(status.error_or(invalid_port));
  if (method.selector == scripted_update_selector && !mapping_.empty())
    std::ranges::copy(to_bytes(env_.at("hub").at("buffer")), mapping_.begin());
  if (method.scalars_out.empty())
    return MethodReply{};
  method.scalars_out[0] = to_word(env_.at("hub").at("token"));
  return MethodReply{.scalar_count = 1};
}

IoResult<std::span<const std::byte>> ScriptedIoKit::map_memory(Port /*connection*/, std::uint32_t memory_type) {
  return log("IOConnectMapMemory", {{"memory_type", hex_word(memory_type)}}).transform([&] {
    mapping_.assign(to_bytes(env_.at("hub").at("buffer")).size(), std::byte{0}); // until the first update
    return std::span<const std::byte>(mapping_);
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only allocation can fail
void ScriptedIoKit::unmap_memory(Port /*connection*/, std::uint32_t memory_type,
                                 const std::byte* /*address*/) noexcept {
  log_.push_back({{"call", "IOConnectUnmapMemory"}, {"memory_type", hex_word(memory_type)}});
}

} // namespace ioreport::vectors
