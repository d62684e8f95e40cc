#include "cli/common/completions.h"

#include "cli/common/outline.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace uncache::cli {
namespace {

using Topics = std::vector<Topic>;

std::string backslashed(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (c == '\\' || special.contains(c))
      out += '\\';
    out += c;
  }
  return out;
}

std::string sh_word(std::string_view text) { return std::format(R"("{}")", backslashed(text, "\"$`")); }
std::string fish_word(std::string_view text) { return std::format("'{}'", backslashed(text, "'")); }

std::string joined(std::ranges::input_range auto&& words, std::string_view separator = " ") {
  std::string out;
  for (const std::string& word : words)
    out.append(out.empty() ? "" : separator).append(word);
  return out;
}

auto command_paths(const Topics& topics) { return topics | std::views::drop(1) | std::views::transform(&Topic::path); }

std::string bash_case(const Topic& topic) {
  std::vector<std::string> names;
  std::string values;
  for (const Parameter& option : topic.accepted) {
    names.append_range(option.names);
    if (!option.value_name.empty())
      values += std::format("        {}) words={} ;;\n", joined(option.names, " | "), sh_word(joined(option.choices)));
  }
  return std::format("    {})\n      options={} words={}\n      case $previous in\n{}      esac ;;\n",
                     sh_word(topic.path), sh_word(joined(names)),
                     sh_word(joined(topic.command->commands | std::views::transform(&Command::name))), values);
}

/// Written for bash 3.2, which macOS ships.
std::string for_bash(const Topics& topics) {
  return std::format(R"sh(_{0}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command={0} word words options
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ $word == -- ]] && return
    case "$command $word" in
      {1}) command+=" $word" ;;
    esac
  done
  case $command in
{2}  esac
  [[ $current == -* ]] && words=$options
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _{0} {0}
)sh",
                     topics.front().path, joined(command_paths(topics) | std::views::transform(sh_word), " | "),
                     joined(topics | std::views::transform(bash_case), ""));
}

std::string zsh_function_name(std::string path) {
  std::ranges::replace(path, ' ', '_');
  return '_' + path;
}

std::string zsh_specification(const Parameter& option, const std::string& name) {
  const bool takes_value = !option.value_name.empty();
  const char* attached_value = name.starts_with("--") ? "=" : "+";
  std::string text = std::format("{}{}{}[{}]", option.repeats ? "*" : "", name, takes_value ? attached_value : "",
                                 backslashed(option.help, "[]:"));
  if (takes_value)
    text += std::format(":{}:{}", backslashed(option.value_name, ":"),
                        option.choices.empty() ? "_files" : '(' + joined(option.choices) + ')');
  return sh_word(text);
}

std::string zsh_function(const Topic& topic) {
  const std::string function = zsh_function_name(topic.path);
  std::string arguments = "  _arguments -S";
  for (const Parameter& option : topic.accepted)
    for (const std::string& name : option.names)
      arguments += " \\\n    " + zsh_specification(option, name);
  if (topic.command->commands.empty())
    return std::format("{}() {{\n{} \\\n    '*: :_files'\n}}\n", function, arguments);

  std::string commands;
  for (const Command& child : topic.command->commands)
    commands += std::format("    {}\n", sh_word(child.name + ':' + child.summary));
  return std::format(R"sh({0}() {{
  local context state state_descr line
  local -A opt_args
  local -a children=(
{1}  )
{2} \
    '1: :->command' '*:: :->rest' && return
  case $state in
    command) _describe command children ;;
    rest) (( $+functions[{0}_$line[1]] )) && {0}_$line[1] ;;
  esac
}}
)sh",
                     function, commands, arguments);
}

std::string for_zsh(const Topics& topics) {
  return std::format("#compdef {0}\n\n{1}\n_{0} \"$@\"\n", topics.front().path,
                     joined(topics | std::views::transform(zsh_function), "\n"));
}

std::string fish_rules(const std::string& program, const Topic& topic) {
  const std::string rule = std::format("complete -c {0} -n '__{0}_is_at {1}'", program, topic.path);
  std::string out;
  for (const Command& child : topic.command->commands)
    out += std::format("{} -f -a {} -d {}\n", rule, child.name, fish_word(child.summary));
  for (const Parameter& option : topic.accepted) {
    out += rule;
    for (const std::string& name : option.names)
      out += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.value_name.empty())
      out += option.choices.empty() ? " -r -F" : " -x -a " + fish_word(joined(option.choices));
    out += std::format(" -d {}\n", fish_word(option.help));
  }
  return out;
}

std::string for_fish(const Topics& topics) {
  const std::string& program = topics.front().path;
  std::string out = std::format(R"sh(function __{0}_is_at
    set -l path {0}
    for word in (commandline -opc)[2..-1]
        contains -- "$path $word" {1}; and set path "$path $word"
    end
    test "$path" = "$argv"
end

)sh",
                                program, joined(command_paths(topics) | std::views::transform(fish_word)));
  for (const Topic& topic : topics)
    out += fish_rules(program, topic);
  return out;
}

} // namespace

std::string completions(const Command& program, std::string_view shell) {
  const Topics topics = outline(program);
  if (shell == "bash")
    return for_bash(topics);
  return shell == "zsh" ? for_zsh(topics) : for_fish(topics);
}

} // namespace uncache::cli
