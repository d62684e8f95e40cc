#include "cli/common/program.h"

#include "cli/common/command.h"
#include "cli/common/console.h"
#include "support/mapped_file.h"
#include "support/output_file.h"

#include <csignal>
#include <exception>
#include <format>
#include <new>
#include <unistd.h>

namespace uncache::cli {
namespace {

void end_on_signal(int number, siginfo_t* info, void* /*context*/) {
  OutputFile::discard_all();
  if (const char* path = number == SIGBUS ? MappedFile::path_at(info->si_addr) : nullptr) {
    for (const std::string_view part : std::initializer_list<std::string_view>{
             program_name(), ": ", path, " shrank or became unreadable while it was being read\n"})
      if (::write(STDERR_FILENO, part.data(), part.size()) < 0)
        break;
    ::_exit(1);
  }
  std::signal(number, SIG_DFL);
  std::raise(number); // delivered when this handler returns
}

void handle_signals() {
  struct sigaction action{};
  action.sa_sigaction = end_on_signal;
  action.sa_flags = SA_SIGINFO;
  sigfillset(&action.sa_mask);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGBUS}) {
    struct sigaction before{};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN || number == SIGPIPE) // nohup's choice stands
      sigaction(number, &action, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN); // a write past the file size limit then fails like one to a full disk
}

} // namespace

int run_program(std::string_view name, const std::function<int()>& body) {
  set_program_name(name);
  handle_signals();
  try {
    const int status = body();
    flush_output();
    return status;
  } catch (const UsageError& error) {
    report(error.what());
    print_to_stderr(std::format("Run '{} --help' for usage.\n", name));
    return 2;
  } catch (const std::bad_alloc&) {
    report("out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return 1;
}

} // namespace uncache::cli
