#include "ioreport_re/core/service.h"

#include "support/error.h"

namespace ioreport {
namespace {

using uncache::Error;

// From xnu's IOKit/IOReturn.h.
std::string_view meaning(IoStatus status) {
  switch (status) {
  case 0xE00002BD:
    return " (no memory)";
  case 0xE00002BE:
    return " (no resources)";
  case 0xE00002C1:
    return " (not privileged)";
  case 0xE00002C2:
    return " (bad argument)";
  case 0xE00002C7:
    return " (unsupported)";
  case 0xE00002E2:
    return " (not permitted)";
  case 0xE00002F0:
    return " (not found)";
  default:
    return "";
  }
}

std::optional<Service> adopt(IoKit& iokit, Port port) {
  return port == 0 ? std::nullopt : std::optional<Service>(std::in_place, iokit, port);
}

std::vector<Service> drain(IoKit& iokit, Port port) {
  std::vector<Service> services;
  if (port == 0)
    return services;
  const OwnedPort<&IoKit::release> iterator(iokit, port);
  while (std::optional<Service> service = adopt(iokit, iokit.iterator_next(port)))
    services.push_back(*std::move(service));
  if (!iokit.iterator_is_valid(port))
    throw Error("the I/O Registry changed while it was being read; try again");
  return services;
}

} // namespace

void throw_io_error(std::string_view action, IoStatus status) {
  throw Error("cannot {}: IOKit status {:#x}{}", action, status, meaning(status));
}

Property::Dictionary match_class(std::string name) { return {{"IOProviderClass", {std::move(name)}}}; }
Property::Dictionary match_name(std::string name) { return {{"IONameMatch", {std::move(name)}}}; }

void Connection::call(const MethodCall& method) const {
  const IoResult<MethodReply> reply = iokit().call(port(), method);
  if (!reply)
    throw_io_error(std::format("call method {} of the driver", method.selector), reply.error());
  if (reply->scalar_count != method.scalars_out.size() || reply->struct_size != method.struct_out.size())
    throw Error("method {} of the driver answered with {} numbers and {} bytes, not {} and {}", method.selector,
                reply->scalar_count, reply->struct_size, method.scalars_out.size(), method.struct_out.size());
}

std::string Service::name() const { return checked(iokit().entry_name(port()), "read a registry entry's name"); }

std::uint64_t Service::id() const { return checked(iokit().entry_id(port()), "read a registry entry's ID"); }

std::optional<Property> Service::property(const std::string& key) const { return iokit().property(port(), key); }

Property Service::properties() const {
  return checked(iokit().properties(port()), "read a registry entry's properties");
}

std::vector<Service> Service::children(const std::string& plane) const {
  return drain(iokit(), checked(iokit().child_iterator(port(), plane), "list a registry entry's children"));
}

Connection Service::open(std::uint32_t type) const {
  return {iokit(), checked(iokit().open(port(), type), "connect to the driver")};
}

std::optional<Service> find_service(IoKit& iokit, const Property::Dictionary& matching) {
  return adopt(iokit, iokit.matching_service(matching));
}

std::vector<Service> find_services(IoKit& iokit, const Property::Dictionary& matching) {
  return drain(iokit, checked(iokit.matching_services(matching), "search the I/O Registry"));
}

std::optional<Service> find_entry(IoKit& iokit, const std::string& path) {
  return adopt(iokit, iokit.entry_from_path(path));
}

} // namespace ioreport
