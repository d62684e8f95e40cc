#pragma once

#include "tests/common/harness.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace uncache::test {

/// One of the sample caches, with the right answers for it. samples/README.md describes them.
class Corpus {
public:
  static std::vector<std::string> names();
  explicit Corpus(const std::string& name);

  [[nodiscard]] const nlohmann::json& truth() const { return truth_; }
  /// The entry of the image whose install name holds `part`.
  [[nodiscard]] const nlohmann::json& image(std::string_view part) const;
  [[nodiscard]] std::string main_file() const;
  /// The library or program that went into the cache at `install_name`.
  [[nodiscard]] std::string input(const std::string& install_name) const;

  /// Runs `uncache ARGUMENTS --cache` on it.
  [[nodiscard]] Outcome uncache(std::vector<std::string> arguments, std::string_view input = "") const;
  /// Copies the cache's files, for a test that changes them, and returns the main one.
  [[nodiscard]] std::string copy_to(const std::filesystem::path& folder) const;

private:
  std::filesystem::path folder_;
  nlohmann::json truth_;
};

/// From a string such as "0x1800a4000".
std::uint64_t address_of(const nlohmann::json& text);
std::string hex(std::uint64_t address);

/// A test that runs on every sample cache: derive a fixture, then `UNCACHE_ON_EVERY_CACHE(Fixture);`.
class CacheTest : public testing::TestWithParam<std::string> {
protected:
  Corpus corpus{GetParam()};
};
std::string test_name_of(const testing::TestParamInfo<std::string>& info);

#define UNCACHE_ON_EVERY_CACHE(fixture)                                                                                \
  INSTANTIATE_TEST_SUITE_P(Samples, fixture, testing::ValuesIn(Corpus::names()), test_name_of)

} // namespace uncache::test
