#include "ioreport_re/vectors/comparison.h"
#include "ioreport_re/vectors/skip_rules.h"
#include "support/error.h"

// One vector. It runs even if a rule would skip it: our library has to survive those inputs too.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ioreport::vectors;
  try {
    const Json vector = parse_json({reinterpret_cast<const char*>(data), size});
    std::ignore = find_skip_rule(Call(vector));
    std::ignore = find_difference(Call(vector), vector.at("output"));
  } catch (const uncache::Error&) {
    return 0;
  } catch (const Json::exception&) { // verify_vectors makes an Error of it
    return 0;
  }
  return 0;
}
