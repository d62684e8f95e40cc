#include "cli/common/console.h"

#include "support/error.h"
#include "support/escape.h"

#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>

namespace uncache::cli {
namespace {

std::string_view current_program;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

} // namespace

void set_program_name(std::string_view name) { current_program = name; }
std::string_view program_name() { return current_program; }

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    throw system_error("write", "standard output");
}

void flush_output() {
  if (std::fflush(stdout) != 0)
    throw system_error("write", "standard output");
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void report(std::string_view message) {
  print_to_stderr(std::string(current_program) + ": " + for_terminal(message) + "\n");
}

bool output_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

bool output_has_colour() {
  static const bool colour = output_is_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  return colour;
}

} // namespace uncache::cli
