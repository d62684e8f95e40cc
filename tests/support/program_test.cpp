#include "cli/common/program.h"
#include "support/mapped_file.h"
#include "support/output_file.h"
#include "support/parallel.h"
#include "tests/common/harness.h"

#include <csignal>
#include <cstdlib>

namespace uncache::test {
namespace {

TEST(ProgramDeathTest, ASignalLeavesNoPartialFile) {
  for (const int number : {SIGTERM, SIGPIPE}) {
    const TempDir dir;
    const auto body = [&] {
      OutputFile file(dir / "result");
      file.append("half");
      return std::raise(number);
    };
    EXPECT_EXIT(std::_Exit(cli::run_program("test", body)), testing::KilledBySignal(number), "");
    EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  }
}

TEST(ProgramDeathTest, AFileThatShrinksWhileMappedIsNamed) {
  const TempDir dir;
  write_file(dir / "cache", std::string(1 << 16, 'x'));
  const auto body = [&] {
    const MappedFile file(dir / "cache");
    std::filesystem::resize_file(dir / "cache", 0);
    return int{file.view().read<char>(0x8000)};
  };
  EXPECT_EXIT(std::_Exit(cli::run_program("test", body)), testing::ExitedWithCode(1), "cache shrank");
}

TEST(ParallelFor, RunsEachJobOnceAndPassesErrorsOn) {
  std::vector<int> runs(1000);
  parallel_for(runs.size(), [&](std::size_t i) { ++runs[i]; });
  EXPECT_THAT(runs, testing::Each(1));
  EXPECT_THAT([] { parallel_for(100, [](std::size_t) { throw Error("a job failed"); }); }, fails_with("a job failed"));
}

} // namespace
} // namespace uncache::test
