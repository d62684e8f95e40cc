#pragma once

#include <string_view>

namespace ioreport::darwin {

inline constexpr std::string_view core_foundation_path =
    "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation";
inline constexpr std::string_view iokit_path = "/System/Library/Frameworks/IOKit.framework/IOKit";
inline constexpr std::string_view libioreport_path = "/usr/lib/libIOReport.dylib";

/// A system library, loaded at run time so that building needs no SDK. It stays loaded.
///
/// Other systems have none of these. There the dynamic linker is asked for the last part of the install name, such as
/// "IOKit", which is how tests put stand-ins in their place.
class Library {
public:
  /// Throws Error if it cannot be loaded. Off macOS, the message says that this needs a Mac.
  explicit Library(std::string_view install_name);

  /// The address of a function or variable, as whatever type of pointer it initialises.
  struct Symbol {
    void* address;

    template <typename T>
    operator T*() const {
      return reinterpret_cast<T*>(address);
    }
  };

  /// Throws Error if the library lacks it.
  [[nodiscard]] Symbol operator[](const char* name) const;

private:
  void* handle_;
};

} // namespace ioreport::darwin
