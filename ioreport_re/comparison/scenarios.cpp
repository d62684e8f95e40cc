#include "ioreport_re/comparison/scenarios.h"

#include "ioreport_re/power/scenario.h"
#include "ioreport_re/powermetrics/session.h"
#include "support/error.h"
#include "support/escape.h"
#include "support/integer_json.h"
#include "support/mapped_file.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <sstream>

namespace ioreport::comparison {
namespace {

namespace fs = std::filesystem;
using uncache::Error;

std::string contents(const fs::path& path) { return std::string(uncache::MappedFile(path).view().text()); }

struct Wanted {
  std::string stem = "expected";
  int status = 0;
  bool says_why = false;
};

Wanted read_wanted(const fs::path& scenario) {
  const bool is_fault = fs::exists(scenario / "right.json");
  const fs::path file = scenario / (is_fault ? "right.json" : "expected.status");
  if (!fs::exists(file))
    return {};
  const std::string text = contents(file);
  try {
    const auto json = uncache::parse_integer_json<nlohmann::json>(text);
    if (is_fault)
      return {"right", json.at("status").get<int>(), json.at("says_why").get<bool>()};
    return {.status = json.get<int>()};
  } catch (const std::exception& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

struct Outcome {
  int status = 0;
  std::string out;
  std::vector<std::string> notes;
};

Outcome play(const fs::path& scenario, bool as_plist) {
  std::vector<std::string> arguments;
  std::istringstream words(contents(scenario / "args"));
  for (std::string word; words >> word;)
    arguments.push_back(word);
  if (as_plist)
    arguments.insert(arguments.end(), {"-f", "plist"});

  Outcome outcome;
  try {
    const powermetrics::Options options = powermetrics::parse_options(arguments);
    powermetrics::run(options, *open_scenario(scenario / "machine.json"),
                      {.write = [&](std::string_view text) { outcome.out += options.output_file ? "" : text; },
                       .note = [&](std::string_view note) { outcome.notes.emplace_back(note); }});
  } catch (const powermetrics::Refusal& refusal) {
    outcome.status = refusal.status;
    outcome.notes.emplace_back(refusal.what());
  }
  return outcome;
}

std::string first_difference(std::string_view found, std::string_view wanted) {
  const std::string_view same(found.begin(), std::ranges::mismatch(found, wanted).in1);
  const std::size_t line_start = same.rfind('\n') + 1; // 0 if there is none
  const auto line = [&](std::string_view text) {
    text.remove_prefix(line_start);
    return text.empty() ? "the end" : uncache::c_quoted(text.substr(0, std::min(text.find('\n'), 400UZ)));
  };
  return std::format("line {} is {}, not {}", std::ranges::count(same, '\n') + 1, line(found), line(wanted));
}

void require_match(const fs::path& scenario, const Wanted& wanted, bool as_plist) {
  const std::string file = wanted.stem + (as_plist ? ".plist" : ".txt");
  const Outcome outcome = play(scenario, as_plist);
  if (outcome.status != wanted.status)
    throw Error("the status is {}, not {}", outcome.status, wanted.status);
  if (const std::string text = contents(scenario / file); outcome.out != text)
    throw Error("{}: {}", file, first_difference(outcome.out, text));
  if (wanted.says_why && outcome.notes.empty())
    throw Error("no note says why a value is left out");
  if (wanted.says_why && std::set(outcome.notes.begin(), outcome.notes.end()).size() != outcome.notes.size())
    throw Error("a note is repeated");
}

Check check_scenario(const fs::path& scenario) {
  const std::string name = fs::weakly_canonical(scenario).filename().string();
  try {
    const Wanted wanted = read_wanted(scenario);
    require_match(scenario, wanted, false);
    require_match(scenario, wanted, true);
    return {name};
  } catch (const Error& error) {
    return {name, Check::Verdict::failed, error.what()};
  }
}

} // namespace

std::vector<Check> check_scenarios(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw Error("{} is not a folder of scenarios", folder.string());
  if (fs::exists(folder / "machine.json"))
    return {check_scenario(folder)};
  std::vector<Check> checks;
  for (const fs::path& entry : fs::directory_iterator(folder))
    if (fs::exists(entry / "machine.json") || fs::exists(entry / "args"))
      checks.push_back(check_scenario(entry));
  std::ranges::sort(checks, {}, &Check::name);
  return checks;
}

} // namespace ioreport::comparison
