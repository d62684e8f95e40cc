#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace uncache::cli {

/// A command line that parses but makes no sense. The program exits with status 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// An option ("-o,--output") or a positional argument ("IMAGE"), and the variable that receives it.
struct Option {
  std::string names;
  std::variant<bool*, std::string*, std::vector<std::string>*, std::uint64_t*, std::optional<std::uint64_t>*, double*>
      value;
  std::string help;
  std::string value_name{}; ///< shown in help, such as "PATH"
  bool required = false;
  std::vector<std::string> choices{}; ///< the only values allowed, if any
  std::string environment{};          ///< the variable that supplies a default
};

/// A program or one of its commands. Parsing, --help, the man page and shell completions all come from this.
/// Only command.cpp includes CLI11, which is slow to compile.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples; ///< whole command lines; every command has one
  std::vector<Option> options{};     ///< a parent's options are accepted after its commands too
  std::function<int()> run{};        ///< returns the exit status; owns the variables of `options`
  std::list<Command> commands{};
  std::string own_help{}; ///< the --help of a command that parses its own arguments
};

/// Parses `arguments` (without the program's name) and runs the command that they name.
/// `--generate man`, `bash`, `zsh` or `fish` prints the man page or the completions instead.
int dispatch(const Command& program, std::span<const std::string> arguments);

} // namespace uncache::cli
