#pragma once

#include "cli/common/command.h"

#include <string>
#include <vector>

namespace uncache::cli {

/// An option or a positional argument, as the man page and the completions need it.
struct Parameter {
  std::vector<std::string> names; ///< "-o" and "--output", or "IMAGE"
  std::string value_name;         ///< empty unless it is an option that takes a value
  std::string help;
  std::vector<std::string> choices{};
  std::string environment{};
  bool required = false;
  bool repeats = false;
};

/// One command of a program, with its place in the tree.
struct Topic {
  const Command* command;
  std::string path; ///< "ioreport verify live"
  std::vector<Parameter> positionals{};
  std::vector<Parameter> options{};
  std::vector<Parameter> accepted{}; ///< its own options and those of its parents
};

/// The program and then all of its commands, each before its children.
[[nodiscard]] std::vector<Topic> outline(const Command& program);

} // namespace uncache::cli
