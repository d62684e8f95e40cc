#pragma once

#include "ioreport_re/core/iokit.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

// Registry entries and connections that own their ports. The IoKit must outlive them. A failed call throws Error.
namespace ioreport {

/// Matches services of a class or of its subclasses, as IOServiceMatching does.
[[nodiscard]] Property::Dictionary match_class(std::string name);
/// As IOServiceNameMatching does.
[[nodiscard]] Property::Dictionary match_name(std::string name);

/// Gives a port back with `Dispose` when it goes out of scope.
template <void (IoKit::*Dispose)(Port) noexcept>
class OwnedPort {
public:
  OwnedPort(IoKit& iokit, Port port) : iokit_(&iokit), port_(port) {}
  OwnedPort(OwnedPort&& other) noexcept : iokit_(other.iokit_), port_(std::exchange(other.port_, 0)) {}
  OwnedPort& operator=(OwnedPort&& other) noexcept {
    std::swap(iokit_, other.iokit_);
    std::swap(port_, other.port_);
    return *this;
  }
  ~OwnedPort() {
    if (port_ != 0)
      (iokit_->*Dispose)(port_);
  }

  [[nodiscard]] IoKit& iokit() const { return *iokit_; }
  [[nodiscard]] Port port() const { return port_; }

private:
  IoKit* iokit_;
  Port port_;
};

/// A connection to a driver's user client.
class Connection : public OwnedPort<&IoKit::close> {
public:
  using OwnedPort::OwnedPort;

  /// Fails unless the driver fills all of the outputs.
  void call(const MethodCall& method) const;
};

/// An entry of the I/O Registry.
class Service : public OwnedPort<&IoKit::release> {
public:
  using OwnedPort::OwnedPort;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::uint64_t id() const;
  [[nodiscard]] std::optional<Property> property(const std::string& key) const;
  /// A dictionary of them all.
  [[nodiscard]] Property properties() const;
  /// `plane` is "IOService" or "IODeviceTree".
  [[nodiscard]] std::vector<Service> children(const std::string& plane) const;
  [[nodiscard]] Connection open(std::uint32_t type = 0) const;
};

[[nodiscard]] std::optional<Service> find_service(IoKit& iokit, const Property::Dictionary& matching);
[[nodiscard]] std::vector<Service> find_services(IoKit& iokit, const Property::Dictionary& matching);
/// `path` starts with its plane: "IODeviceTree:/cpus".
[[nodiscard]] std::optional<Service> find_entry(IoKit& iokit, const std::string& path);

/// Throws Error: "cannot `action`", with the status and its meaning.
[[noreturn]] void throw_io_error(std::string_view action, IoStatus status);

template <typename T>
T checked(IoResult<T> result, std::string_view action) {
  if (!result)
    throw_io_error(action, result.error());
  return *std::move(result);
}

} // namespace ioreport
