#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ioreport::binary {

struct BinaryOptions {
  std::string dylib;
  std::string names{}; ///< a names file, if the library needs one
  std::uint64_t seed = 1;
  std::uint64_t cases = 200; ///< per function
};

struct FunctionResult {
  enum class Verdict { agrees, differs, not_run };

  std::string function;
  std::size_t agreeing = 0;
  std::size_t differing = 0;
  std::size_t skipped = 0; ///< by the rules of `verify vectors`
  std::size_t not_run = 0;
  std::string reason{};     ///< why cases were not run
  std::string difference{}; ///< on the smallest input that shows one
  std::string input{};      ///< that input, as a vector without an output

  /// A function agrees only if every case that was not skipped ran.
  [[nodiscard]] Verdict verdict() const {
    return differing != 0 ? Verdict::differs : reason.empty() ? Verdict::agrees : Verdict::not_run;
  }
};

struct BinaryObserver {
  std::function<void(const FunctionResult&)> on_function;
  std::function<void(std::string_view line)> on_vector{}; ///< each call that ran, with the library's output
};

/// Runs each function that we have or the library exports, in the emulator and in our library, on the same inputs.
void verify_binary(const BinaryOptions& options, const BinaryObserver& observer);

} // namespace ioreport::binary
