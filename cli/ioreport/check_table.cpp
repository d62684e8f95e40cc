#include "cli/ioreport/check_table.h"

#include "cli/common/console.h"
#include "cli/ioreport/tally.h"
#include "support/escape.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace ioreport::commands {
namespace {

using comparison::Check;

std::string_view verdict_name(const Check& check) {
  return std::array{"skipped", "passed", "failed"}.at(std::to_underlying(check.verdict));
}

std::string as_json(std::span<const Check> checks) {
  std::string text;
  for (const Check& check : checks) {
    nlohmann::ordered_json row{{"check", check.name}, {"verdict", verdict_name(check)}};
    if (const auto& n = check.numbers)
      row.update({{"ours", n->ours}, {"apple", n->apples}, {"tolerance", n->tolerance}, {"unit", n->unit}});
    if (!check.reason.empty())
      row["reason"] = check.reason;
    text += row.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
  }
  return text;
}

std::string as_table(std::span<const Check> checks) {
  const bool has_numbers = std::ranges::any_of(checks, [](const Check& check) { return check.numbers.has_value(); });
  std::size_t width = 0;
  for (const Check& check : checks)
    width = std::max(width, check.name.size());
  std::string text;
  if (has_numbers)
    text = std::format("{:{}}  {:>10} {:>10} {:>10}\n", "", width, "ours", "Apple's", "tolerance");
  for (const Check& check : checks) {
    std::string numbers;
    if (const auto& n = check.numbers)
      numbers = std::format("{:10.2f} {:10.2f} {:10.2f} {}", n->ours, n->apples, n->tolerance, n->unit);
    text += std::format("{:{}}  {:{}}{}{}{}\n", uncache::for_terminal(check.name), width, numbers, has_numbers ? 38 : 0,
                        check.verdict == Check::Verdict::failed ? "FAILED" : verdict_name(check),
                        check.reason.empty() ? "" : ": ", uncache::for_terminal(check.reason));
  }
  return text;
}

} // namespace

int print_checks(std::span<const Check> checks, bool json) {
  uncache::cli::print(json ? as_json(checks) : as_table(checks));
  const auto count = [&](Check::Verdict verdict) {
    return static_cast<std::size_t>(std::ranges::count(checks, verdict, &Check::verdict));
  };
  using enum Check::Verdict;
  return conclude({count(passed), count(failed), count(skipped)}, json);
}

} // namespace ioreport::commands
