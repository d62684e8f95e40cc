#include "tests/common/corpus.h"

#include <sstream>

namespace uncache::test {
namespace {

struct Step {
  std::string command;
  std::string output{};
};

/// In a `console` block, a line that starts with `$ ` is a command, and the lines up to the next one are its output.
std::vector<Step> steps_of(const std::string& page) {
  std::vector<Step> steps;
  std::istringstream lines(page);
  bool in_block = false;
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with("```"))
      in_block = line == "```console";
    else if (in_block && line.starts_with("$ "))
      steps.push_back({line.substr(2)});
    else if (in_block)
      steps.at(steps.size() - 1).output += line + '\n';
  return steps;
}

TEST(Walkthrough, ShowsWhatItsCommandsPrint) {
  const std::vector<Step> steps = steps_of(read_file(source_path("docs/walkthrough.md")));
  ASSERT_GE(steps.size(), 10);
  const TempDir folder;
  for (const Step& step : steps) {
    const Outcome outcome =
        run({"sh", "-c", R"(cd "$1" && export PATH="$2:$PATH" UNCACHE_CACHE="$3" && )" + step.command, "sh",
             folder.path().string(), program_path(""), sample_path("caches/macos27-arm64e").string()});
    EXPECT_EQ(outcome.status, 0) << step.command;
    EXPECT_EQ(outcome.out + outcome.err, step.output) << step.command;
  }
}

} // namespace
} // namespace uncache::test
