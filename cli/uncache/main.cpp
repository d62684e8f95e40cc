#include "cli/common/command.h"
#include "cli/common/program.h"

#include <string>
#include <vector>

int main(int argc, char** argv) {
  using namespace uncache::cli;
  return run_program("uncache", [&] {
    const Command program{.name = "uncache", .summary = "uncache", .examples = {"uncache --help"}};
    return dispatch(program, std::vector<std::string>(argv + 1, argv + argc));
  });
}
