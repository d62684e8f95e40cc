#include "cli/common/console.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/listing_text.h"
#include "disasm/page.h"
#include "disasm/selection.h"
#include "symbols/query/find_symbol.h"

#include <memory>
#include <span>

namespace uncache::cli {
namespace {

struct DisassOptions {
  std::string target;
  std::string function;
  std::string range;
  bool html = false;
};

void print_functions(disasm::Team<disasm::Lister>& listers, std::span<const Range> functions, Range shown, bool json) {
  const auto append = [&](disasm::Lister& lister, std::size_t index, std::string& text) {
    text += json || index == 0 ? "" : "\n";
    (json ? append_listing_json : append_listing_text)(text, lister.list(functions[index]), shown);
  };
  listers.for_each<std::string>(functions, append, print);
}

/// An address or a range in place of TARGET stands for the image that holds it.
const macho::Image& find_target(Inputs& inputs, DisassOptions& options) {
  const auto range = disasm::parse_range(options.target);
  const auto address = range ? range->start : symbols::parse_address(options.target);
  if (!address || !options.target.starts_with("0x") || !options.function.empty() || !options.range.empty())
    return inputs.target(options.target);
  const macho::Image* owner = inputs.cache().image_at(*address);
  if (owner == nullptr)
    throw Error("{:#x} is in no image of the cache; for stubs outside the images, name any image and give --range",
                *address);
  inputs.warn_of_missing_symbols(inputs.cache());
  (range ? options.range : options.function) = options.target;
  return *owner;
}

int disass(Inputs& inputs, DisassOptions options) {
  if (options.html && inputs.json)
    throw UsageError("--html and --json exclude each other");
  if (!options.function.empty() && !options.range.empty())
    throw UsageError("--function and --range exclude each other");
  if (!options.range.empty() && !disasm::parse_range(options.range))
    throw UsageError("--range takes START-END or START+SIZE in hexadecimal, such as 0x180004000+0x40");

  disasm::Selection selection{&find_target(inputs, options)};
  if (!options.function.empty())
    selection = disasm::select_function(*selection.image, options.function);
  const auto range = disasm::parse_range(options.range);
  const Range shown = range.value_or(Range{0, UINT64_MAX});
  in_context(selection.image->name(), [&] {
    disasm::Team<disasm::Lister> listers(*selection.image);
    disasm::Analysis& analysis = listers.lead().analysis();
    if (options.function.empty())
      selection.functions = range ? disasm::code_in(analysis, *range) : analysis.functions();
    if (options.html)
      disasm::write_page(listers, selection.functions, shown, print);
    else
      print_functions(listers, selection.functions, shown, inputs.json);
  });
  return 0;
}

} // namespace

Command disass_command(Inputs& inputs) {
  const auto options = std::make_shared<DisassOptions>();
  return {.name = "disass",
          .summary = "Disassemble, with every call and string named",
          .examples = {"uncache disass libIOReport -f IOReportCreateSamples", "uncache disass /usr/bin/powermetrics",
                       "uncache disass 0x18004fdd8+0x40", "uncache disass libIOReport --html > libIOReport.html"},
          .options = {{.names = "TARGET",
                       .value = &options->target,
                       .help = "An image, a Mach-O file, or an address or range in the cache",
                       .required = true},
                      {"-f,--function", &options->function,
                       "Only this one: a C, mangled, demangled or Objective-C name, or an address in it", "FUNCTION"},
                      {"-r,--range", &options->range, "Only START-END or START+SIZE, in hexadecimal", "RANGE"},
                      {"--html", &options->html, "Print one self-contained page, with search and links"}},
          .run = [&inputs, options] { return disass(inputs, *options); }};
}

} // namespace uncache::cli
