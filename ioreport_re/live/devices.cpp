#include "ioreport_re/live/devices.h"

#include "ioreport_re/core/service.h"
#include "ioreport_re/power/inputs.h"

#include <array>
#include <ranges>
#include <span>
#include <utility>

namespace ioreport::live {
namespace {

template <typename T>
std::optional<T> property_as(const Service& service, const std::string& key) {
  const std::optional<Property> property = service.property(key);
  const T* value = property ? property->as<T>() : nullptr;
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

/// IOKit's own numbers and strings, such as logical-cpu-id, in the form that the boot loader gives the others.
std::optional<Property::Data> as_node_bytes(const Property& property) {
  const auto copy = [](auto items) { return std::ranges::to<Property::Data>(std::as_bytes(items)); };
  if (const auto* number = property.as<std::int64_t>())
    return copy(std::span<const std::uint32_t>(std::array{static_cast<std::uint32_t>(*number)}));
  if (const auto* text = property.as<std::string>())
    return copy(std::span(text->c_str(), text->size() + 1));
  const auto* data = property.as<Property::Data>();
  return data != nullptr ? std::optional(*data) : std::nullopt;
}

} // namespace

std::optional<Machine::Node> read_node(IoKit& iokit, const std::string& path) {
  const std::optional<Service> entry = find_entry(iokit, path);
  if (!entry)
    return std::nullopt;
  const Property properties = entry->properties();
  Machine::Node node;
  if (const auto* all = properties.as<Property::Dictionary>())
    for (const auto& [name, property] : *all)
      if (auto bytes = model_reads_property(name) ? as_node_bytes(property) : std::nullopt)
        node.emplace(name, *std::move(bytes));
  return node;
}

// A desktop has this service too, with no battery installed. On Apple silicon the capacity is a percentage.
std::optional<Battery> read_battery(IoKit& iokit) {
  const std::optional<Service> service = find_service(iokit, match_class("AppleSmartBattery"));
  if (!service || property_as<bool>(*service, "BatteryInstalled") != true)
    return std::nullopt;
  Battery battery{.millivolts = property_as<std::int64_t>(*service, "Voltage"),
                  .milliamps = property_as<std::int64_t>(*service, "Amperage")};
  if (const auto capacity = property_as<std::int64_t>(*service, "CurrentCapacity"); capacity >= 0 && capacity <= 100)
    battery.percent = static_cast<std::uint32_t>(*capacity);
  return battery;
}

// The keys are those of IOGraphicsTypes.h.
std::optional<Backlight> read_backlight(IoKit& iokit) {
  const std::optional<Service> display = find_service(iokit, match_class("AppleBacklightDisplay"));
  const std::optional<Property> parameters = display ? display->property("IODisplayParameters") : std::nullopt;
  const auto* found = parameters ? parameters->find<Property::Dictionary>("brightness") : nullptr;
  if (found == nullptr)
    return std::nullopt;
  const Property brightness{*found};
  Backlight light;
  for (const auto& [key, field] : {std::pair("value", &light.value), {"min", &light.min}, {"max", &light.max}}) {
    const auto* number = brightness.find<std::int64_t>(key);
    if (number == nullptr)
      return std::nullopt;
    *field = static_cast<std::uint32_t>(*number);
  }
  return light;
}

// The keys are those of IOBlockStorageDriver.h. Disks come and go, so they are looked for each time.
std::optional<DiskCounters> read_disks(IoKit& iokit) {
  std::optional<DiskCounters> sum;
  for (const Service& driver : find_services(iokit, match_class("IOBlockStorageDriver"))) {
    const std::optional<Property> statistics = driver.property("Statistics");
    if (!statistics)
      continue;
    sum = sum.value_or(DiskCounters{});
    for (const auto& [key, total] : {std::pair("Operations (Read)", &sum->reads),
                                     {"Operations (Write)", &sum->writes},
                                     {"Bytes (Read)", &sum->bytes_read},
                                     {"Bytes (Write)", &sum->bytes_written}})
      if (const auto* count = statistics->find<std::int64_t>(key))
        *total += *count;
  }
  return sum;
}

} // namespace ioreport::live
