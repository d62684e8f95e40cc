#include "cli/uncache/method_arguments.h"

#include <algorithm>
#include <utility>

namespace uncache::cli {
namespace {

bool takes_value(const Command& command, const std::string& word) {
  return std::ranges::any_of(command.options, [&](const Option& option) {
    return !std::holds_alternative<bool*>(option.value) && (',' + option.names + ',').contains(',' + word + ',');
  });
}

} // namespace

void accept_method_names(const Command& program, std::vector<std::string>& arguments) {
  const auto is_method = [](const std::string& word) { return word.starts_with("-["); };
  const Command* command = &program;
  std::vector<std::string> options;
  std::vector<std::string> positional;
  for (bool is_value = false; const std::string& word : arguments) {
    const auto named = std::ranges::find(command->commands, word, &Command::name);
    if (std::exchange(is_value, false)) {
      options.push_back(word);
    } else if (word.size() > 1 && word.starts_with('-') && !is_method(word)) {
      options.push_back(word);
      is_value = takes_value(program, word) || takes_value(*command, word);
    } else if (named != command->commands.end()) {
      options.push_back(word);
      command = &*named;
    } else {
      positional.push_back(word);
    }
  }
  if (std::ranges::none_of(positional, is_method) || std::ranges::contains(options, "--"))
    return;
  arguments = std::move(options);
  arguments.emplace_back("--");
  arguments.append_range(positional);
}

} // namespace uncache::cli
