#include "ioreport_re/darwin/library.h"

#include "support/error.h"

#include <dlfcn.h>
#include <string>

namespace ioreport::darwin {
namespace {

using uncache::Error;

#ifdef __APPLE__
constexpr bool is_macos = true;
#else
constexpr bool is_macos = false;
#endif

void* load(std::string_view install_name) {
  const std::string name(is_macos ? install_name : install_name.substr(install_name.rfind('/') + 1));
  if (void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL))
    return handle;
  if (is_macos)
    throw Error("cannot load {}: {}", name, dlerror());
  throw Error("live sampling needs a Mac with Apple silicon; on this system, give a recording with --replay FILE");
}

} // namespace

Library::Library(std::string_view install_name) : handle_(load(install_name)) {}

Library::Symbol Library::operator[](const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr)
    throw Error("the system's libraries have no {}", name);
  return {address};
}

} // namespace ioreport::darwin
