#include "symbols/demangle.h"

#include <cstdint>
#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <memory>

namespace uncache::symbols {
namespace {

std::optional<std::string> take(char* allocated) {
  const std::unique_ptr<char, void (*)(void*)> owner(allocated, std::free);
  return owner ? std::optional<std::string>(owner.get()) : std::nullopt;
}

std::optional<std::string> demangle_swift(std::string_view name) {
  using Demangler = char* (*)(const char*, std::size_t, char*, std::size_t*, std::uint32_t);
  static const auto demangler = [] {
    void* runtime = ::dlopen("/usr/lib/swift/libswiftCore.dylib", RTLD_LAZY | RTLD_LOCAL);
    return reinterpret_cast<Demangler>(runtime != nullptr ? ::dlsym(runtime, "swift_demangle") : nullptr);
  }();
  return demangler != nullptr ? take(demangler(name.data(), name.size(), nullptr, nullptr, 0)) : std::nullopt;
}

/// A mangled name refers back to its own parts, so a short one can stand for terabytes of text, and the demangler has
/// no limit. The text doubles only where one part is referred to more than once, so such parts are counted.
bool may_explode(std::string_view name) {
  constexpr std::size_t most_repeated_parts = 16;
  std::size_t repeated = 0;
  for (std::size_t at = name.find('S'); at != std::string_view::npos; at = name.find('S', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at + 1);
    if (end == std::string_view::npos || name[end] != '_' || end - at > 3)
      continue;
    const std::string_view reference = name.substr(at, end + 1 - at);
    if (name.find(reference) == at && name.find(reference, end) != std::string_view::npos)
      ++repeated;
  }
  return repeated > most_repeated_parts;
}

} // namespace

std::optional<std::string> demangle(std::string_view symbol) {
  constexpr std::size_t longest = 4096; // the demanglers recurse
  if (symbol.size() > longest)
    return std::nullopt;
  // Mach-O adds an underscore. Without the test for _Z, a symbol `_i` would become `int`.
  if (symbol.starts_with("__Z") && !may_explode(symbol))
    return take(abi::__cxa_demangle(std::string(symbol.substr(1)).c_str(), nullptr, nullptr, nullptr));
  if (symbol.starts_with("_$s") || symbol.starts_with("_$S"))
    return demangle_swift(symbol.substr(1));
  return std::nullopt;
}

} // namespace uncache::symbols
