#include "ioreport_re/vectors/verify_vectors.h"

#include "ioreport_re/vectors/comparison.h"
#include "support/error.h"
#include "support/line_reader.h"
#include "support/parallel.h"

#include <algorithm>

namespace ioreport::vectors {
namespace {

namespace fs = std::filesystem;
using uncache::Error;

/// Some rules compare every channel of a vector with every other. Real vectors are under 100 KB.
constexpr std::size_t longest_vector = std::size_t{1} << 20;

std::vector<fs::path> vector_files(const fs::path& path) {
  if (!fs::is_directory(path))
    return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') && (name.ends_with(".jsonl") || name.ends_with(".jsonl.gz")))
      files.push_back(entry.path());
  }
  if (files.empty())
    throw Error("{} holds no .jsonl or .jsonl.gz file", path.string());
  std::ranges::sort(files);
  return files;
}

void run_vector(std::string_view line, const std::string& place, VectorResults& results) {
  if (line.size() > longest_vector)
    throw Error("it is longer than {} bytes", longest_vector);
  const Json vector = parse_json(line);
  const Call call(vector);
  if (const SkipRule* rule = find_skip_rule(call))
    ++results.skipped[rule];
  else if (std::optional<std::string> difference = find_difference(call, vector.at("output")))
    results.failures.push_back({place, vector.value("id", ""), vector.value("function", ""), *std::move(difference)});
  else
    ++results.passed;
}

VectorResults run_file(const fs::path& path) {
  VectorResults results;
  uncache::LineReader reader(path);
  while (const std::optional<std::string_view> line = reader.next()) {
    if (line->find_first_not_of(" \t") == std::string_view::npos)
      continue;
    const std::string place = std::format("{}:{}", path.string(), reader.line_number());
    try {
      run_vector(*line, place, results);
    } catch (const std::exception& error) {
      throw Error("{}: not a usable vector: {}", place, error.what());
    }
  }
  return results;
}

} // namespace

VectorResults verify_vectors(const fs::path& path) {
  const std::vector<fs::path> files = vector_files(path);
  std::vector<VectorResults> parts(files.size());
  uncache::parallel_for(files.size(), [&](std::size_t index) { parts[index] = run_file(files[index]); });
  VectorResults results;
  for (const VectorResults& part : parts) {
    results.passed += part.passed;
    results.failures.append_range(part.failures);
    for (const auto& [rule, count] : part.skipped)
      results.skipped[rule] += count;
  }
  return results;
}

} // namespace ioreport::vectors
