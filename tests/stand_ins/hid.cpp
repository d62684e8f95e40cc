#include "tests/stand_ins/hid.h"

#include "tests/stand_ins/core_foundation.h"

#include <cstdint>

std::vector<stand_in::Thermometer>& stand_in::thermometers() {
  static std::vector<Thermometer> all;
  return all;
}

using namespace stand_in;

// A client's payload says whether it matches thermometers, a service's is its index, and an event's is its value.
extern "C" {

Ref IOHIDEventSystemClientCreate(Ref /*allocator*/) { return create_opaque(false); }

void IOHIDEventSystemClientSetMatching(Ref client, Ref matching) {
  const Property wanted{
      Property::Dictionary{{"PrimaryUsagePage", {std::int64_t{0xFF00}}}, {"PrimaryUsage", {std::int64_t{5}}}}};
  payload(client) = read(matching) == wanted;
}

Ref IOHIDEventSystemClientCopyServices(Ref client) {
  if (!std::any_cast<bool>(payload(client)) || thermometers().empty())
    return nullptr;
  const Ref services = create({Property::Array{}});
  for (std::size_t index = 0; index < thermometers().size(); ++index) {
    const Ref service = create_opaque(index);
    CFArrayAppendValue(services, service);
    CFRelease(service);
  }
  return services;
}

Ref IOHIDServiceClientCopyProperty(Ref service, Ref key) {
  const Thermometer& thermometer = thermometers().at(std::any_cast<std::size_t>(payload(service)));
  return read(key) == Property{std::string("Product")} ? create({thermometer.product}) : nullptr;
}

Ref IOHIDServiceClientCopyEvent(Ref service, std::uint32_t type, Ref /*matching*/, std::uint32_t /*options*/) {
  const Thermometer& thermometer = thermometers().at(std::any_cast<std::size_t>(payload(service)));
  return type == 15 && thermometer.celsius ? create_opaque(*thermometer.celsius) : nullptr;
}

double IOHIDEventGetFloatValue(Ref event, std::uint32_t field) {
  return field == 15 << 16 ? std::any_cast<double>(payload(event)) : 0;
}

} // extern "C"
