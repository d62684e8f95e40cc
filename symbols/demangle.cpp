#include "symbols/demangle.h"

#include "symbols/confined.h"

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <memory>

// A mangled name refers back to its own parts, so 200 bytes can stand for terabytes of text. The system's demanglers
// have no limit and cannot be interrupted, and real names refer back as often as hostile ones. So a name that is not
// plainly harmless is demangled in a process that can be stopped.
namespace uncache::symbols {
namespace {

using SwiftDemangler = char* (*)(const char*, std::size_t, char*, std::size_t*, std::uint32_t);

std::optional<std::string> take(char* allocated) {
  const std::unique_ptr<char, void (*)(void*)> owner(allocated, std::free);
  return owner ? std::optional<std::string>(owner.get()) : std::nullopt;
}

SwiftDemangler swift_demangler() {
  static const auto demangler = [] {
    void* runtime = ::dlopen("/usr/lib/swift/libswiftCore.dylib", RTLD_LAZY | RTLD_LOCAL);
    return reinterpret_cast<SwiftDemangler>(runtime != nullptr ? ::dlsym(runtime, "swift_demangle") : nullptr);
  }();
  return demangler;
}

std::optional<std::string> call_demangler(std::string_view name) {
  return take(name.starts_with('$') ? swift_demangler()(name.data(), name.size(), nullptr, nullptr, 0)
                                    : abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr));
}

std::optional<std::string> call_confined(std::string_view name) {
  static ConfinedFunction confined(call_demangler);
  return confined(name);
}

/// A substitution (`S0_`) or a template parameter (`T0_`) at most doubles the text, and so does a constructor or
/// destructor, which repeats the name of its class. The expansion of a pack (`Dp`, `sp`, a fold) repeats its pattern.
bool is_plainly_harmless(std::string_view name) {
  constexpr double most_text = 1 << 20;
  constexpr std::size_t longest = 512; // the demanglers recurse, and a thread's stack may be 512 KiB
  int doublings = 0;
  int expansions = 0;
  for (std::size_t at = 0; at + 1 < name.size() && name.size() <= longest; ++at) {
    const std::string_view code = name.substr(at, 2);
    if (code[0] == 'S' || code[0] == 'T') {
      const std::size_t end = name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at + 1);
      doublings += end != std::string_view::npos && name[end] == '_' ? 1 : 0;
    }
    doublings += (code[0] == 'C' || code[0] == 'D') && code[1] >= '0' && code[1] <= '5' ? 1 : 0;
    expansions +=
        code == "Dp" || code == "sp" || (code[0] == 'f' && std::string_view("lrLR").contains(code[1])) ? 1 : 0;
  }
  const bool has_pack = name.contains('J') || name.contains("II");
  return name.size() <= longest &&
         std::ldexp(std::pow(name.size(), has_pack ? 1 + expansions : 1), doublings) <= most_text;
}

std::optional<std::string> demangle_cxx(std::string_view name) {
  return is_plainly_harmless(name) ? call_demangler(name) : call_confined(name);
}

} // namespace

std::optional<std::string> demangle(std::string_view symbol) {
  constexpr std::size_t longest = 16384;
  if (symbol.size() > longest)
    return std::nullopt;
  // Mach-O adds an underscore. Without the test for _Z, a symbol `_i` would become `int`.
  if (symbol.starts_with("__Z"))
    return demangle_cxx(symbol.substr(1));
  if (const std::size_t end = symbol.starts_with("____Z") ? symbol.rfind("_block_invoke") : std::string_view::npos;
      end != std::string_view::npos) // libstdc++ does not know these
    return demangle_cxx(symbol.substr(3, end - 3)).transform([](const std::string& function) {
      return "invocation function for block in " + function;
    });
  if ((symbol.starts_with("_$s") || symbol.starts_with("_$S")) && swift_demangler() != nullptr)
    return call_confined(symbol.substr(1));
  return std::nullopt;
}

} // namespace uncache::symbols
