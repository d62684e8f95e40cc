#pragma once

#include "ioreport_re/power/machine.h"
#include "ioreport_re/powermetrics/report.h"

#include <cstdint>
#include <span>
#include <string>

namespace ioreport::powermetrics {

/// What surrounds the samplers' sections: the machine's description, and each report's heading.
class Frame {
public:
  /// Throws Refusal if the machine lacks a sysctl. Times are shown in this system's zone if the machine `is_live`.
  Frame(const Machine& machine, bool is_live);

  /// What text output starts with.
  [[nodiscard]] std::string header() const;

  void append_text(std::string& out, const Report& report, std::span<const Sampler> samplers) const;
  void append_plist(std::string& out, const Report& report, std::span<const Sampler> samplers) const;

private:
  [[nodiscard]] std::int64_t utc_offset_at(std::int64_t unix_time) const;

  std::string model_;
  std::string os_version_;
  std::string boot_arguments_;
  std::int64_t boot_time_;
  std::optional<std::int64_t> fixed_utc_offset_;
};

} // namespace ioreport::powermetrics
