#pragma once

#include "disasm/code_reader.h"
#include "disasm/trace.h"
#include "symbols/resolver.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace uncache::disasm {

/// `sub_` and the address, for a function that has no name.
[[nodiscard]] std::string label_of(Address function, std::optional<std::string_view> name);
/// The last component of an install name.
[[nodiscard]] std::string_view short_name(std::string_view image);

/// Whether it is a file whose calls still lead into the cache that another tool took it from.
[[nodiscard]] bool is_cut_off(const macho::Image& image);

/// The functions of one image, and the names of what they call. Each thread needs an Analysis of its own.
class Analysis {
public:
  explicit Analysis(const macho::Image& image) : resolver_(image), code_(image), reader_(code_) {}

  [[nodiscard]] const macho::Image& image() const { return resolver_.image(); }
  [[nodiscard]] const symbols::CodeMap& code() const { return code_; }
  [[nodiscard]] symbols::Resolver& resolver() { return resolver_; }
  [[nodiscard]] CodeReader& reader() { return reader_; }

  /// They cover the image's code, its stubs aside, in address order. Without function starts, symbols divide it.
  const std::vector<Range>& functions();
  std::optional<Range> function_at(Address address);
  std::optional<std::string_view> name_at(Address address) { return resolver_.names().name_at(address); }

  Trace trace(Range function) { return disasm::trace(code_, reader_.read(function)); }
  /// It lives as long as the analysis. All is absent for an indirect call that cannot be followed.
  const symbols::Name& callee(const Call& call);

private:
  symbols::Resolver resolver_;
  symbols::CodeMap code_;
  CodeReader reader_;
  std::optional<std::vector<Range>> functions_;
  std::map<Address, symbols::Name> slots_;
};

} // namespace uncache::disasm
