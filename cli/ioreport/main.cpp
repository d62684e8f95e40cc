#include "cli/common/command.h"
#include "cli/common/program.h"

#include <string>
#include <vector>

int main(int argc, char** argv) {
  using namespace uncache::cli;
  return run_program("ioreport", [&] {
    const Command program{.name = "ioreport", .summary = "ioreport", .examples = {"ioreport --help"}};
    return dispatch(program, std::vector<std::string>(argv + 1, argv + argc));
  });
}
