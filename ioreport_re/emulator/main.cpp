// ioreport-emulator runs a library's machine code for `ioreport verify binary`.
//
// It links Unicorn, so the built program is under the GNU General Public License, version 2.
//
// It answers in JSON Lines: first {"functions": [...]}, then for each vector on standard input one of {"output": ...},
// {"crash": why} and {"not_run": why}. A crash at a limit also has "at_limit". {"error": why} is its last word.

#include "ioreport_re/emulator/invocation.h"
#include "support/mapped_file.h"

#include <iostream>

namespace ioreport::emulator {
namespace {

using vectors::Json;

void answer(const Json& json) { std::cout << vectors::to_text(json) << '\n' << std::flush; }

Library load(Machine& machine, const std::string& path, const std::vector<binary::NamedAddress>& names) {
  const uncache::MappedFile mapping(path);
  try {
    return {machine, uncache::macho::File(uncache::macho::choose_slice(mapping.view()).bytes, path), names};
  } catch (const uncache::Error& error) {
    throw uncache::Error("cannot run {}: {}", path, error.what());
  }
}

Json outcome_of(Machine& machine, Library& library, const Json& vector) {
  try {
    return {{"output", invoke(machine, library, vectors::Call(vector))}};
  } catch (const Unsupported& reason) {
    return {{"not_run", reason.what()}};
  } catch (const OverLimit& reason) {
    return {{"crash", reason.what()}, {"at_limit", true}};
  } catch (const Crash& reason) {
    return {{"crash", reason.what()}};
  }
}

void serve(std::span<const std::string> arguments) {
  Machine machine;
  Library library = load(machine, arguments[0],
                         arguments.size() > 1 ? binary::read_names(arguments[1]) : std::vector<binary::NamedAddress>());
  Json functions = Json::array();
  for (const auto& [name, address] : library.functions())
    functions.push_back(name);
  answer({{"functions", functions}});
  for (std::string line; std::cout && std::getline(std::cin, line);)
    answer(outcome_of(machine, library, vectors::parse_json(line)));
}

} // namespace
} // namespace ioreport::emulator

// NOLINTNEXTLINE(bugprone-exception-escape): only allocation can fail in the handler
int main(int argc, char** argv) {
  if (argc < 2 || argc > 3 || argv[1][0] == '-') {
    std::cerr << "usage: ioreport-emulator DYLIB [NAMES] < CALLS\n"
                 "This is the part of `ioreport verify binary` that links Unicorn, and is under the GPL, version 2.\n"
                 "Example:\n  ioreport verify binary out/usr/lib/libIOReport.dylib\n";
    return argc == 2 && std::string_view(argv[1]) == "--help" ? 0 : 2;
  }
  try {
    std::ios::sync_with_stdio(false);
    ioreport::emulator::serve(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    ioreport::emulator::answer({{"error", error.what()}});
    return 1;
  }
}
