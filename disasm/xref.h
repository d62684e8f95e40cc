#pragma once

#include "disasm/analysis.h"
#include "disasm/sought.h"
#include "symbols/query/scope.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace uncache::disasm {

struct Xref {
  enum class Kind : std::uint8_t {
    call,
    tail_call,
    address, ///< code forms the address
    load,    ///< code reads what is there, or reads the address from a slot
    store,
    pointer, ///< data holds the address
  };
  Address site = 0;
  Address target = 0; ///< which of the sought addresses; 0 for what is sought by name
  Kind kind = Kind::call;

  [[nodiscard]] bool is_call() const { return kind == Kind::call || kind == Kind::tail_call; }
};

/// Finds references by a scan, with no index. Threads may share it.
class XrefSearch {
public:
  /// For a whole cache, this reads all of its pointers.
  XrefSearch(const symbols::Scope& scope, Sought sought);

  /// In the order of their sites.
  [[nodiscard]] std::vector<Xref> in(Analysis& analysis) const;
  /// The pointers that lie in no image: those of shared GOTs and of the cache's tables.
  [[nodiscard]] std::vector<Xref> outside_images() const;
  /// Why some of the cache's pointers could not be read.
  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

private:
  void find_pointers(const dsc::Cache& cache);

  const dsc::Cache* cache_; ///< null if one image is searched
  Sought sought_;
  std::vector<Xref> pointers_;
  std::vector<Address> of_interest_; ///< the sought addresses and the sites of `pointers_`, in order
  std::vector<std::string> faults_;
};

} // namespace uncache::disasm
