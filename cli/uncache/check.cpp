#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/common/progress_bar.h"
#include "cli/uncache/commands.h"
#include "disasm/standalone.h"
#include "support/escape.h"
#include "support/parallel.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <memory>
#include <mutex>

namespace uncache::cli {
namespace {
namespace fs = std::filesystem;

struct Verdict {
  std::string path;
  bool was_named = false; ///< a file that was only found in a folder need not be Mach-O
  bool is_checked = false;
  std::vector<disasm::Fault> faults{};
};

std::vector<Verdict> list_files(const std::vector<std::string>& paths) {
  std::vector<Verdict> files;
  for (const std::string& path : paths) {
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
      files.push_back({path, true});
      continue;
    }
    const auto first = std::ssize(files);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
      if (!entry.is_symlink() && entry.is_regular_file())
        files.push_back({entry.path().string()});
    std::ranges::sort(files.begin() + first, files.end(), {}, &Verdict::path);
  }
  return files;
}

void judge(Verdict& verdict) {
  try {
    const MappedFile mapped(verdict.path);
    if (!verdict.was_named && !macho::looks_like_macho(mapped.view()))
      return;
    for (const macho::Slice& slice : macho::slices_of(mapped.view()))
      verdict.faults.append_range(disasm::find_faults(macho::File(slice.bytes, verdict.path)));
  } catch (const Error& error) {
    verdict.faults.push_back({error.what()});
  }
  verdict.is_checked = true;
}

void append_json(std::string& out, const Verdict& verdict) {
  const auto write_fault = [](std::string& text, const disasm::Fault& fault) {
    JsonRow(text).field("fault", fault.what).field("count", fault.count).address("address", fault.first).close();
  };
  JsonRow(out)
      .field("path", verdict.path)
      .field("standalone", verdict.faults.empty())
      .list("faults", verdict.faults, write_fault)
      .end();
}

void append_text(std::string& out, const Verdict& verdict) {
  for (const disasm::Fault& fault : verdict.faults)
    out += std::format("{}: {}{}\n", for_terminal(verdict.path), for_terminal(fault.what),
                       fault.first ? std::format(": {}, the first at {:#x}", fault.count, *fault.first) : "");
}

int check(const Inputs& inputs, const std::vector<std::string>& paths) {
  std::vector<Verdict> verdicts = list_files(paths);
  {
    ProgressBar bar(verdicts.size());
    std::mutex mutex;
    std::size_t done = 0;
    parallel_for(verdicts.size(), [&](std::size_t i) {
      judge(verdicts[i]);
      const std::scoped_lock lock(mutex);
      bar.update(++done);
    });
  }
  std::erase_if(verdicts, [](const Verdict& verdict) { return !verdict.is_checked; });
  if (verdicts.empty())
    throw Error("found no Mach-O file in {}", paths.front());

  std::string out;
  for (const Verdict& verdict : verdicts)
    (inputs.json ? append_json : append_text)(out, verdict);
  const auto passed = std::ranges::count_if(verdicts, [](const Verdict& verdict) { return verdict.faults.empty(); });
  if (!inputs.json)
    out += std::format("{} passed, {} failed\n", passed, std::ssize(verdicts) - passed);
  print(out);
  return passed == std::ssize(verdicts) ? 0 : 1;
}

} // namespace

Command check_command(Inputs& inputs) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  return {.name = "check",
          .summary = "Tell whether Mach-O files stand alone",
          .examples = {"uncache check out", "uncache check out/usr/lib/libIOReport.dylib --json"},
          .options = {{.names = "FILE_OR_DIR",
                       .value = paths.get(),
                       .help = "Files, or folders to search for them",
                       .required = true}},
          .run = [&inputs, paths] { return check(inputs, *paths); }};
}

} // namespace uncache::cli
