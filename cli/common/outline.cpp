#include "cli/common/outline.h"

#include <ranges>
#include <string_view>

namespace uncache::cli {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

Parameter parameter_of(const Option& option) {
  const bool takes_value = option.names.starts_with('-') && !std::holds_alternative<bool*>(option.value);
  const std::string value_name = option.value_name.empty() ? "VALUE" : option.value_name;
  return {.names = split(option.names, ','),
          .value_name = takes_value ? value_name : "",
          .help = option.help,
          .choices = option.choices,
          .environment = option.environment,
          .required = option.required,
          .repeats = std::holds_alternative<std::vector<std::string>*>(option.value)};
}

/// From the lines of a help text that read "  -f, --format FORMAT   what it does".
std::vector<Parameter> options_in(std::string_view help) {
  std::vector<Parameter> options;
  for (std::string line : split(help, '\n')) {
    line.erase(0, line.find_first_not_of(' '));
    const std::size_t gap = line.find("  ");
    const std::size_t text = line.find_first_not_of(' ', gap);
    if (!line.starts_with('-') || text == std::string::npos)
      continue;
    Parameter& option = options.emplace_back(Parameter{.help = line.substr(text)});
    for (const std::string& word : split(line.substr(0, gap), ' ')) {
      if (word.starts_with('-'))
        option.names.push_back(word.substr(0, word.find(',')));
      else
        option.value_name = word;
    }
  }
  return options;
}

void add_topics(std::vector<Topic>& topics, Topic topic) {
  const Command& command = *topic.command;
  for (const Option& option : command.options)
    (option.names.starts_with('-') ? topic.options : topic.positionals).push_back(parameter_of(option));
  topic.accepted.append_range(topic.options);
  if (!command.own_help.empty())
    topic.accepted = options_in(command.own_help);
  topics.push_back(topic);
  for (const Command& child : command.commands)
    add_topics(topics, {.command = &child, .path = topic.path + ' ' + child.name, .accepted = topic.accepted});
}

} // namespace

std::vector<Topic> outline(const Command& program) {
  const std::vector<Parameter> built_in = {
      {.names = {"-h", "--help"}, .help = "Print the options of the program or of a command, and examples"},
      {.names = {"--version"}, .help = "Print the version"}};
  std::vector<Topic> topics;
  add_topics(topics, {.command = &program, .path = program.name, .options = built_in});
  return topics;
}

} // namespace uncache::cli
