#include "tests/live/small_mac.h"
#include "tests/stand_ins/libsystem.h"

#include <chrono>

namespace {

[[gnu::constructor]] void install_running_mac() {
  stand_in::kernel().ticks = [] {
    using Ticks = std::chrono::duration<std::uint64_t, std::ratio<1, stand_in::ticks_per_second>>;
    return std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  stand_in::SmallMac().install();
}

} // namespace
