#include "cli/common/command.h"

#include "cli/common/completions.h"
#include "cli/common/console.h"
#include "cli/common/man_page.h"
#include "support/suggest.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <ranges>
#include <sstream>

namespace uncache::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<typename T>(T* value) {
        if constexpr (std::is_same_v<T, bool>)
          return app.add_flag(option.names, *value, option.help);
        else
          return app.add_option(option.names, *value, option.help)->type_name(option.value_name);
      },
      option.value);
  added->required(option.required);
  if (added->nonpositional() && std::holds_alternative<std::vector<std::string>*>(option.value))
    added->allow_extra_args(false); // one value per use, so that it does not swallow the arguments after it
  if (!option.choices.empty())
    added->check(CLI::IsMember(option.choices));
  if (!option.environment.empty())
    added->envname(option.environment);
}

void describe(CLI::App& app, const Command& command, const Command*& chosen) {
  std::string footer = "Examples:";
  for (const std::string& example : command.examples)
    footer += "\n  " + example;
  app.footer(footer)->fallthrough()->require_subcommand(0, 1);
  app.preparse_callback([&](std::size_t) { chosen = &command; });
  for (const Option& option : command.options)
    add_option(app, option);
  for (const Command& child : command.commands)
    describe(*app.add_subcommand(child.name, child.summary)->group("COMMANDS"), child, chosen);
}

/// CLI11 takes "[a,b]" for a list of two. Its way to say that text is meant is to write each character twice.
std::string as_text(const std::string& argument) {
  const std::size_t start = argument.starts_with("--") ? argument.find('=') + 1 : 0;
  if (!argument.ends_with(']') || argument[start] != '[')
    return argument;
  std::string escaped = argument.substr(0, start);
  for (const char letter : std::string_view(argument).substr(start))
    escaped.append(2, letter);
  return escaped;
}

} // namespace

int dispatch(const Command& program, std::span<const std::string> arguments) {
  CLI::App app(program.summary, program.name);
  const Command* chosen = &program;
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", program.name + " " UNCACHE_VERSION);
  std::string generate;
  app.add_option("--generate", generate)->check(CLI::IsMember({"man", "bash", "zsh", "fish"}))->group("");
  describe(app, program, chosen);
  try {
    app.parse(arguments | std::views::reverse | std::views::transform(as_text) | std::ranges::to<std::vector>());
  } catch (const CLI::Success& request) { // --help and --version
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining(true);
    Suggestions commands(unknown.empty() ? "" : unknown.front());
    for (const Command& command : chosen->commands)
      commands.consider(command.name);
    const std::string cause = error.what(), own_name = program.name + ": "; // our report starts with that already
    throw UsageError(cause.substr(cause.starts_with(own_name) ? own_name.size() : 0) + commands.hint());
  }
  if (!generate.empty()) {
    print(generate == "man" ? man_page(program, UNCACHE_VERSION) : completions(program, generate));
    return 0;
  }
  if (!chosen->run) {
    print_to_stderr(app.help());
    return 2;
  }
  return chosen->run();
}

} // namespace uncache::cli
