#pragma once

#include <span>
#include <string_view>
#include <vector>

// The C signatures of Apple's library, with the names that vectors give the parameters.
namespace ioreport::vectors {

enum class Kind {
  object, ///< a CoreFoundation value
  word,   ///< 64 bits
  status, ///< an IOReturn
  int32,
  uint32,
  uint16,
  uint8,
  boolean,
  real,
  c_string,
  callback,
  service,
  subscription,
  object_out, ///< an optional pointer through which an object is returned
  word_out,
};

struct Parameter {
  const char* name;
  Kind kind;
};

/// The part of the system that a function talks to.
enum class Environment { none, registry, hub };

struct Signature {
  std::string_view function; ///< without the prefix
  Kind result;
  std::vector<Parameter> parameters;
  Environment environment = Environment::none;
};

/// Those of the functions that have a counterpart in our library.
[[nodiscard]] std::span<const Signature> signatures();
/// Null if it is not one of those.
[[nodiscard]] const Signature* find_signature(std::string_view function);

} // namespace ioreport::vectors
