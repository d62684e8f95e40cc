#pragma once

#include "ioreport_re/emulator/machine.h"
#include "ioreport_re/vectors/values.h"

#include <deque>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace ioreport::emulator {

using vectors::Json;

/// A CFTypeRef as the library sees it: a handle, a constant string, or an instance of one of its own classes.
using Ref = std::uint64_t;

/// The library writes through CFData's pointer, so its bytes lie in the machine.
using Data = Range;
using Array = std::vector<Ref>;
/// In ascending order of the keys, which is the order in which vectors were recorded.
using Dictionary = std::map<std::string, Ref>;

struct CfError {
  std::int64_t code = 0;
  Ref reason = 0;
};

/// An object of a class that the library registered. It is the only kind whose references are counted.
struct Instance {
  std::uint64_t type_id = 0;
  Address finalizer = 0;
  std::int64_t references = 1;
};

using Object = std::variant<bool, std::int64_t, double, std::string, Data, Array, Dictionary, CfError, Instance>;

/// The CoreFoundation objects of one call. They all live until it ends.
class Objects {
public:
  static constexpr Ref first_handle = Machine::private_space + 0x1'0000'0000;
  static constexpr Ref false_ref = first_handle;
  static constexpr Ref true_ref = first_handle + 16;

  explicit Objects(Machine& machine);

  Ref add(Object object);
  Ref add_data(std::span<const std::byte> bytes);
  /// An instance lies in the machine's memory, and its address is its reference.
  void add_instance(Address address, Instance instance);

  /// These two crash, as CoreFoundation would, on anything else.
  Object& operator[](Ref ref);
  template <typename T>
  T& as(Ref ref) {
    T* value = std::get_if<T>(&(*this)[ref]);
    if (value == nullptr)
      throw Crash("it passes CoreFoundation an object of the wrong type");
    return *value;
  }

  /// Like as<std::string>, and counts the work of reading it.
  const std::string& text(Ref string);
  [[nodiscard]] std::vector<std::byte> bytes(Ref data);

  Ref from_json(const Json& json);
  [[nodiscard]] Json to_json(Ref ref, int depth = 0);

private:
  Ref from_property(const Property& property);
  [[nodiscard]] std::string read_constant_string(Address address);

  Machine& machine_;
  std::deque<Object> handles_;
  std::map<Address, Object> in_memory_;
};

/// Lays out a CFSTR() in the machine's memory.
Ref make_constant_string(Machine& machine, const std::string& text);

} // namespace ioreport::emulator
