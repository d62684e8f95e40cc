#include "cli/common/program.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/method_arguments.h"
#include "dsc/locate.h"

#include <algorithm>
#include <string>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace uncache::cli {
namespace {

Command describe_program(Inputs& inputs) {
  return {
      .name = "uncache",
      .summary = "Read, extract and disassemble Apple's dyld shared cache",
      .examples = {"uncache extract libIOReport -o out", "uncache disass -c dyld_shared_cache_arm64e libIOReport"},
      .options = {{.names = "-c,--cache",
                   .value = &inputs.cache_path,
                   .help = "Any file of the cache, or its folder; by default, this Mac's own",
                   .value_name = "PATH",
                   .environment = "UNCACHE_CACHE"},
                  {"--arch", &inputs.architecture, "Which part of a fat file to read", "NAME"},
                  {"--json", &inputs.json, "Print JSON Lines, one object per row"}},
      .commands =
          {
              info_command(inputs),
              list_command(inputs),
              extract_command(inputs),
              check_command(inputs),
              disass_command(inputs),
              xref_command(inputs),
              callgraph_command(inputs),
              logs_command(inputs),
              lookup_command(inputs),
              symbols_command(inputs),
              strings_command(inputs),
              objc_command(inputs),
              diff_command(inputs),
          },
  };
}

/// Other tools take the cache first, so a cache right before or after the command's name is taken as --cache.
void accept_leading_cache(const Command& program, std::vector<std::string>& arguments) {
  const auto is_cache_option = [](const std::string& word) {
    return word.starts_with("-c") || word.starts_with("--cache");
  };
  const auto is_command = [&](const std::string& word) {
    return std::ranges::contains(program.commands, word, &Command::name);
  };
  const auto command = std::ranges::find_if(arguments, is_command);
  if (std::ranges::any_of(arguments, is_cache_option) || command == arguments.end() || *command == "diff" ||
      *command == "check")
    return;
  const auto first =
      std::ranges::find_if(arguments, [&](const std::string& word) { return &word != &*command && word != "--json"; });
  if (first != arguments.end() && dsc::looks_like_cache(*first))
    *first = "--cache=" + *first;
}

/// By default glibc hands large blocks back to the kernel, and each image then pays for fresh pages again.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

} // namespace
} // namespace uncache::cli

int main(int argc, char** argv) {
  using namespace uncache::cli;
  return run_program("uncache", [&] {
    keep_freed_memory();
    Inputs inputs;
    const Command program = describe_program(inputs);
    std::vector<std::string> arguments(argv + 1, argv + argc);
    accept_leading_cache(program, arguments);
    accept_method_names(program, arguments);
    return dispatch(program, arguments);
  });
}
