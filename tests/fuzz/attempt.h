#pragma once

#include "support/byte_view.h"
#include "support/error.h"

#include <cstddef>
#include <cstdint>
#include <tuple>

namespace uncache::fuzz {

inline ByteView view_of(const std::uint8_t* data, std::size_t size) {
  return {std::as_bytes(std::span(data, size)), "input"};
}

/// Bad input may raise Error, and nothing else. Returns whether it did not.
bool attempt(auto work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

} // namespace uncache::fuzz
