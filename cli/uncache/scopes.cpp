#include "cli/uncache/scopes.h"

#include "cli/common/console.h"

namespace uncache::cli {

symbols::Scope scope_of(Inputs& inputs, const std::string& target) {
  return target.empty() ? symbols::Scope(inputs.cache()) : symbols::Scope(inputs.target(target));
}

int print_listings(symbols::Scope& scope, const std::function<std::string(const macho::Image&)>& listing_of,
                   std::string_view sought) {
  bool found = false;
  scope.for_each(listing_of, [&](const std::string& listing) {
    print(listing);
    found |= !listing.empty();
  });
  const int status = report_faults(scope.faults());
  if (!found && !sought.empty())
    throw Error("no {} in {} matches", sought, scope.name());
  return status;
}

int report_faults(std::span<const std::string> faults) {
  flush_output();
  for (const std::string& fault : faults)
    report("left out: " + fault);
  return faults.empty() ? 0 : 1;
}

} // namespace uncache::cli
