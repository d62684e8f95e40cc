#include "cli/common/man_page.h"

#include "cli/common/outline.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <ranges>

namespace uncache::cli {
namespace {

/// Left alone, roff obeys a dot that starts a line, and typesets some characters so that they cannot be pasted.
std::string for_roff(std::string_view text) {
  constexpr std::string_view special = "\\-'`\"^~";
  constexpr std::array escapes = {R"(\e)", R"(\-)", R"(\(aq)", R"(\(ga)", R"(\(dq)", R"(\(ha)", R"(\(ti)"};
  std::string out;
  for (const char c : text) {
    if (c == '.' && (out.empty() || out.ends_with('\n')))
      out += R"(\&)";
    if (const std::size_t index = special.find(c); index != std::string_view::npos)
      out += escapes.at(index);
    else
      out += c;
  }
  return out;
}

std::string bold(std::string_view text) { return std::format(R"(\fB{}\fR)", for_roff(text)); }
std::string italic(std::string_view text) { return std::format(R"(\fI{}\fR)", for_roff(text)); }
std::string verbatim(std::string_view lines) { return std::format(".EX\n{}.EE\n", for_roff(lines)); }

std::string heading_of(const Parameter& parameter) {
  std::string text;
  for (const std::string& name : parameter.names)
    text += (text.empty() ? "" : ", ") + (name.starts_with('-') ? bold(name) : italic(name));
  return parameter.value_name.empty() ? text : text + ' ' + italic(parameter.value_name);
}

std::string entries(const std::vector<Parameter>& parameters) {
  std::string out;
  for (const Parameter& parameter : parameters) {
    out += std::format(".TP\n{}\n{}\n", heading_of(parameter), for_roff(parameter.help));
    if (!parameter.choices.empty())
      out += std::format(".br\nOne of: {}\n", for_roff(std::format("{:n:s}", parameter.choices)));
    if (!parameter.environment.empty())
      out += std::format(".br\nIf it is not given, {} supplies it.\n", bold('$' + parameter.environment));
  }
  return out;
}

std::string synopsis(const Topic& topic) {
  std::string text = std::format("{} [{}]", bold(topic.path), italic("OPTIONS"));
  for (const Parameter& option : topic.options)
    if (option.required)
      text += std::format(" {} {}", bold(option.names.front()), italic(option.value_name));
  for (const Parameter& positional : topic.positionals) {
    const std::string name = italic(positional.names.front()) + (positional.repeats ? "..." : "");
    text += positional.required ? ' ' + name : std::format(" [{}]", name);
  }
  return topic.command->commands.empty() ? text : text + ' ' + italic("COMMAND");
}

std::string examples(const Command& command) {
  std::string lines;
  for (const std::string& example : command.examples)
    lines += example + '\n';
  return verbatim(lines);
}

std::string section_of(const Topic& topic) {
  const Command& command = *topic.command;
  const std::string head = std::format(".SS {}\n{}.\n", for_roff(topic.path), for_roff(command.summary));
  if (!command.own_help.empty())
    return head + ".PP\n" + verbatim(command.own_help);
  return std::format("{}.PP\n{}\n{}{}.PP\n{}", head, synopsis(topic), entries(topic.positionals),
                     entries(topic.options), examples(command));
}

} // namespace

std::string man_page(const Command& program, std::string_view version) {
  const std::vector<Topic> topics = outline(program);
  std::string title = program.name;
  std::ranges::transform(title, title.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });

  std::string page = std::format(".TH {} 1 \"\" \"uncache {}\"\n.nh\n.ad l\n", title, version);
  page += std::format(".SH NAME\n{} \\- {}\n", program.name, for_roff(program.summary));
  page += std::format(".SH SYNOPSIS\n{}\n", synopsis(topics.front()));
  page += ".SH OPTIONS\nThese may come before or after the command.\n" + entries(topics.front().options);
  page += ".SH COMMANDS\n";
  for (const Topic& topic : topics | std::views::drop(1))
    page += section_of(topic);
  page += ".SH EXIT STATUS\n0 when done, 1 after a failure, and 2 for wrong usage.\n"
          "A command that stands in for another program keeps the statuses of that program.\n";
  return page + ".SH EXAMPLES\n" + examples(program);
}

} // namespace uncache::cli
