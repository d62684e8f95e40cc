#pragma once

#include "ioreport_re/power/layout.h"
#include "ioreport_re/powermetrics/report.h"

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace ioreport::powermetrics {

/// Says what reports leave out and why, and which figures come from an unusual source: each thing once in a run.
class Notes {
public:
  Notes(const Layout& layout, std::function<void(std::string_view)> say) : layout_(layout), say_(std::move(say)) {}

  void review(Sampler sampler, const Report& report);

private:
  void review_cpu(const Report& report);
  void review_gpu(const Figures& figures);
  void review_residency(std::string_view block, const Residency& residency);
  void review_power(std::string_view block, const Power& power);
  void left_out(const std::string& what, Status why);
  void once(const std::string& subject, std::string_view rest);

  const Layout& layout_;
  std::function<void(std::string_view)> say_;
  std::set<std::string> subjects_;
};

} // namespace ioreport::powermetrics
