#include "ioreport_re/live/hid.h"

#include "ioreport_re/darwin/library.h"
#include "ioreport_re/power/inputs.h"
#include "support/error.h"

namespace ioreport::live {
namespace {

namespace cf = darwin::cf;

constexpr std::int64_t apple_vendor_page = 0xFF00;
constexpr std::int64_t temperature_usage = 5;
constexpr std::uint32_t temperature_event = 15;
constexpr std::uint32_t temperature_field = temperature_event << 16;

struct Api {
  darwin::Library library{darwin::iokit_path};
  cf::Ref (*create_client)(cf::Ref allocator) = library["IOHIDEventSystemClientCreate"];
  void (*set_matching)(cf::Ref client, cf::Ref matching) = library["IOHIDEventSystemClientSetMatching"];
  cf::Ref (*copy_services)(cf::Ref client) = library["IOHIDEventSystemClientCopyServices"];
  cf::Ref (*copy_property)(cf::Ref service, cf::Ref key) = library["IOHIDServiceClientCopyProperty"];
  cf::Ref (*copy_event)(cf::Ref service, std::uint32_t type, cf::Ref matching,
                        std::uint32_t options) = library["IOHIDServiceClientCopyEvent"];
  double (*float_value)(cf::Ref event, std::uint32_t field) = library["IOHIDEventGetFloatValue"];
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

} // namespace

HidSensors::HidSensors(std::vector<Sensor>& sensors) : client_(api().create_client(nullptr)) {
  if (!client_)
    throw uncache::Error("the HID event system refuses a client");
  const Property::Dictionary matching{{"PrimaryUsagePage", {apple_vendor_page}}, {"PrimaryUsage", {temperature_usage}}};
  api().set_matching(client_.get(), cf::create({matching}).get());
  all_services_.reset(api().copy_services(client_.get()));
  const cf::Owned product_key = cf::create({std::string("Product")});
  for (const cf::Ref service : cf::items(all_services_.get())) {
    const Property product = cf::read(cf::Owned(api().copy_property(service, product_key.get())).get());
    const auto* name = product.as<std::string>();
    if (name != nullptr && model_reads_sensor({.kind = Sensor::Kind::hid, .name = *name})) {
      services_.push_back(service);
      sensors.push_back({.kind = Sensor::Kind::hid, .name = *name});
    }
  }
}

void HidSensors::read(std::vector<std::optional<double>>& values) const {
  for (const cf::Ref service : services_) {
    const cf::Owned event(api().copy_event(service, temperature_event, nullptr, 0));
    values.push_back(event ? std::optional(api().float_value(event.get(), temperature_field)) : std::nullopt);
  }
}

} // namespace ioreport::live
