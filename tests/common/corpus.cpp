#include "tests/common/corpus.h"

#include <algorithm>
#include <format>

namespace uncache::test {
namespace fs = std::filesystem;

std::vector<std::string> Corpus::names() {
  std::vector<std::string> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(sample_path("caches")))
    if (fs::exists(entry.path() / "truth.json"))
      found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

Corpus::Corpus(const std::string& name)
    : folder_(sample_path("caches") / name), truth_(nlohmann::json::parse(read_file(folder_ / "truth.json"))) {}

const nlohmann::json& Corpus::image(std::string_view part) const {
  for (const nlohmann::json& image : truth_.at("images"))
    if (image.at("install_name").get_ref<const std::string&>().contains(part))
      return image;
  throw Error("the sample has no image {}", part);
}

std::string Corpus::main_file() const { return (folder_ / truth_.at("main_file").get<std::string>()).string(); }

std::string Corpus::input(const std::string& install_name) const {
  return (folder_ / "inputs").string() + install_name;
}

Outcome Corpus::uncache(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), program_path("uncache"));
  arguments.insert(arguments.end(), {"--cache", main_file()});
  return run(arguments, input);
}

std::string Corpus::copy_to(const fs::path& folder) const {
  fs::create_directories(folder);
  for (const nlohmann::json& name : truth_.at("files"))
    write_file(folder / name.get<std::string>(), read_file(folder_ / name.get<std::string>()));
  return (folder / fs::path(main_file()).filename()).string();
}

std::uint64_t address_of(const nlohmann::json& text) { return std::stoull(text.get<std::string>(), nullptr, 16); }

std::string hex(std::uint64_t address) { return std::format("{:#x}", address); }

std::string test_name_of(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

} // namespace uncache::test
