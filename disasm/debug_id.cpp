#include "disasm/debug_id.h"

#include <algorithm>
#include <array>

namespace uncache::disasm {

std::optional<std::string_view> DebugId::class_name() const {
  using Class = std::pair<unsigned, std::string_view>;
  static constexpr auto classes = std::to_array<Class>(
      {{1, "DBG_MACH"},        {2, "DBG_NETWORK"},      {3, "DBG_FSYSTEM"},      {4, "DBG_BSD"},
       {5, "DBG_IOKIT"},       {6, "DBG_DRIVERS"},      {7, "DBG_TRACE"},        {8, "DBG_DLIL"},
       {9, "DBG_PTHREAD"},     {10, "DBG_CORESTORAGE"}, {11, "DBG_CG"},          {12, "DBG_MONOTONIC"},
       {20, "DBG_MISC"},       {30, "DBG_SECURITY"},    {31, "DBG_DYLD"},        {32, "DBG_QT"},
       {33, "DBG_APPS"},       {34, "DBG_LAUNCHD"},     {35, "DBG_SILICON"},     {37, "DBG_PERF"},
       {38, "DBG_IMPORTANCE"}, {40, "DBG_BANK"},        {41, "DBG_XPC"},         {42, "DBG_ATM"},
       {43, "DBG_ARIADNE"},    {44, "DBG_DAEMON"},      {45, "DBG_ENERGYTRACE"}, {46, "DBG_DISPATCH"},
       {49, "DBG_IMG"},        {51, "DBG_UMALLOC"},     {53, "DBG_TURNSTILE"},   {255, "DBG_MIG"}});
  const auto found = std::ranges::find(classes, class_number(), &Class::first);
  return found != classes.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::string_view> DebugId::qualifier() const {
  static constexpr std::array<std::optional<std::string_view>, 4> qualifiers{std::nullopt, "start", "end"};
  return qualifiers[value & 3];
}

} // namespace uncache::disasm
