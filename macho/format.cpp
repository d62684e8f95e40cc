#include "macho/format.h"

#include <format>
#include <string_view>

namespace uncache::macho {

std::string format_uuid(const Uuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10)
      text += '-';
    text += {"0123456789ABCDEF"[uuid[i] >> 4], "0123456789ABCDEF"[uuid[i] & 0xF]};
  }
  return text;
}

std::string platform_name(std::uint32_t platform) {
  static constexpr auto names = std::to_array<std::string_view>({"macOS",
                                                                 "iOS",
                                                                 "tvOS",
                                                                 "watchOS",
                                                                 "bridgeOS",
                                                                 "Mac Catalyst",
                                                                 "iOS Simulator",
                                                                 "tvOS Simulator",
                                                                 "watchOS Simulator",
                                                                 "DriverKit",
                                                                 "visionOS",
                                                                 "visionOS Simulator",
                                                                 "firmware",
                                                                 "sepOS",
                                                                 "macOS ExclaveCore",
                                                                 "macOS ExclaveKit",
                                                                 "iOS ExclaveCore",
                                                                 "iOS ExclaveKit",
                                                                 "tvOS ExclaveCore",
                                                                 "tvOS ExclaveKit",
                                                                 "watchOS ExclaveCore",
                                                                 "watchOS ExclaveKit",
                                                                 "visionOS ExclaveCore",
                                                                 "visionOS ExclaveKit"});
  return platform - 1 < names.size() ? std::string(names[platform - 1]) : std::format("platform {}", platform);
}

std::string format_version(std::uint32_t version) {
  const std::string release = std::format("{}.{}", version >> 16, (version >> 8) & 0xFF);
  return (version & 0xFF) == 0 ? release : std::format("{}.{}", release, version & 0xFF);
}

std::string Cpu::name() const {
  const std::uint32_t model = subtype & 0xFFFFFF; // the top byte holds capabilities
  constexpr std::uint32_t i386_type = 7, arm_type = 12;
  if (type == x86_64)
    return model == 8 ? "x86_64h" : "x86_64";
  if (type == arm64_32)
    return "arm64_32";
  if (type == arm64 && model <= 2)
    return model == 2 ? "arm64e" : "arm64";
  if (type == arm64 && model == 12)
    return "arm64e_x1";
  if (type == arm_type && model >= 9 && model <= 12)
    return std::array{"armv7", "armv7f", "armv7s", "armv7k"}[model - 9];
  return type == i386_type ? "i386" : std::format("cpu {:#x}, subtype {:#x}", type, subtype);
}

} // namespace uncache::macho
