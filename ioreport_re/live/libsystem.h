#pragma once

#include "ioreport_re/darwin/library.h"

namespace ioreport::live {

/// A function or variable of libSystem. Looking it up at run time lets one that is missing fail alone, and lets a
/// stand-in take the library's place in tests.
[[nodiscard]] inline darwin::Library::Symbol libsystem(const char* name) {
  static const darwin::Library library("/usr/lib/libSystem.B.dylib");
  return library[name];
}

} // namespace ioreport::live
