#include "ioreport_re/binary/verify_binary.h"

#include "ioreport_re/binary/emulator_process.h"
#include "ioreport_re/binary/random_calls.h"
#include "ioreport_re/binary/shrink.h"
#include "ioreport_re/vectors/comparison.h"
#include "ioreport_re/vectors/skip_rules.h"

#include <algorithm>
#include <format>

namespace ioreport::binary {
namespace {

using namespace vectors;

// A case that runs into the emulator's limits is slow, so a function is given up after a few of those.
constexpr std::size_t most_limit_cases = 3;
constexpr std::size_t most_limit_cases_in_shrinking = 30;

std::optional<std::string> difference_in(const Json& vector, const Json& answer) {
  if (answer.contains("crash"))
    return "the library crashes: " + answer["crash"].get<std::string>();
  if (!answer.contains("output"))
    return std::nullopt;
  return find_difference(Call(vector), answer["output"]);
}

class FunctionCheck {
public:
  FunctionCheck(EmulatorProcess& emulator, const BinaryObserver& observer, FunctionResult& result)
      : emulator_(emulator), observer_(observer), result_(result) {}

  void run(const Signature& signature, const BinaryOptions& options) {
    Dice dice(options.seed, signature.function);
    for (std::uint64_t index = 0; index < options.cases && limit_cases_ < most_limit_cases; ++index)
      run_case(random_call(dice, signature), std::format("{}-{}", signature.function, index));
    if (result_.agreeing + result_.differing + result_.not_run == 0)
      result_.reason = "no case was left after the skip rules; ask for more with --cases";
    if (result_.differing != 0)
      report_smallest();
  }

private:
  Json ask(const Json& vector) {
    Json answer = emulator_.run(vector);
    limit_cases_ += answer.contains("at_limit") ? 1 : 0;
    return answer;
  }

  void save(Json vector, const std::string& id, const Json& answer) const {
    if (!observer_.on_vector || !answer.contains("output"))
      return;
    vector.update({{"id", id}, {"output", answer["output"]}});
    observer_.on_vector(to_text(vector));
  }

  void run_case(const Json& vector, const std::string& id) {
    if (find_skip_rule(Call(vector)) != nullptr) {
      ++result_.skipped;
      return;
    }
    const Json answer = ask(vector);
    save(vector, id, answer);
    if (answer.contains("not_run")) {
      if (result_.not_run++ == 0)
        answer["not_run"].get_to(result_.reason);
    } else if (!difference_in(vector, answer)) {
      ++result_.agreeing;
    } else if (result_.differing++ == 0 || to_text(vector).size() < to_text(smallest_).size()) {
      smallest_ = vector;
    }
  }

  void report_smallest() {
    const Json shrunk = shrink(smallest_, [&](const Json& candidate) {
      return limit_cases_ < most_limit_cases_in_shrinking && find_skip_rule(Call(candidate)) == nullptr &&
             difference_in(candidate, ask(candidate));
    });
    result_.input = to_text(shrunk);
    result_.difference = difference_in(shrunk, ask(shrunk)).value_or("it differs only some of the time");
  }

  EmulatorProcess& emulator_;
  const BinaryObserver& observer_;
  FunctionResult& result_;
  Json smallest_;
  std::size_t limit_cases_ = 0;
};

} // namespace

void verify_binary(const BinaryOptions& options, const BinaryObserver& observer) {
  EmulatorProcess emulator(options.dylib, options.names);
  for (const Signature& signature : signatures()) {
    FunctionResult result{.function = std::format("{}{}", function_prefix, signature.function)};
    if (std::ranges::contains(emulator.functions(), result.function))
      FunctionCheck(emulator, observer, result).run(signature, options);
    else
      result.reason = "the library does not export it";
    observer.on_function(result);
  }
  for (const std::string& name : emulator.functions())
    if (name.starts_with(function_prefix) && find_signature(name.substr(function_prefix.size())) == nullptr)
      observer.on_function({.function = name, .reason = "our library has no counterpart of it"});
}

} // namespace ioreport::binary
