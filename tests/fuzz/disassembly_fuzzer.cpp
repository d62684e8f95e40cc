#include "disasm/logs.h"
#include "disasm/page.h"
#include "disasm/xref.h"
#include "macho/file.h"

#include <tuple>

// A Mach-O file's code, jump tables and DTrace probes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace uncache;
  try {
    const macho::File file(ByteView(std::as_bytes(std::span(data, size)), "input"), "input");
    disasm::Team<disasm::Lister> listers(file.image());
    disasm::Lister& lister = listers.lead();
    const std::vector<Range>& functions = lister.analysis().functions();
    disasm::write_page(listers, functions, {0, UINT64_MAX}, [](std::string_view) {});
    if (!functions.empty())
      std::ignore = disasm::XrefSearch(symbols::Scope(file.image()), {{functions.front().start}}).in(lister.analysis());
    std::ignore = disasm::find_log_sites(lister.analysis());
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
