#pragma once

#include "ioreport_re/vectors/skip_rules.h"

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ioreport::vectors {

struct VectorFailure {
  std::string place; ///< the file and line
  std::string id;
  std::string function;
  std::string difference;
};

struct VectorResults {
  std::size_t passed = 0;
  std::vector<VectorFailure> failures;
  std::map<const SkipRule*, std::size_t> skipped;
};

/// Runs the vectors in a file, or in a folder's .jsonl and .jsonl.gz files. A line that is no vector is an Error.
[[nodiscard]] VectorResults verify_vectors(const std::filesystem::path& path);

} // namespace ioreport::vectors
