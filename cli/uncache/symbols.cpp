#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"
#include "symbols/demangle.h"
#include "symbols/query/find_symbol.h"
#include "symbols/query/links.h"
#include "symbols/query/pattern.h"
#include "symbols/query/symbol_list.h"

#include <algorithm>
#include <array>
#include <format>
#include <memory>
#include <tuple>

namespace uncache::cli {
namespace {

using symbols::ListedSymbol;

struct SymbolsOptions {
  std::string target;
  std::string glob;
  std::string regex;
  bool exports = false;
  bool imports = false;
  bool locals = false;
  bool demangle = false;
  bool dependencies = false;
  bool dependents = false;
  std::string imported_name;

  [[nodiscard]] bool wants(ListedSymbol::Kind kind) const {
    using enum ListedSymbol::Kind;
    return !(exports || imports || locals) || (kind == imported                  ? imports
                                               : kind == local || kind == method ? locals
                                                                                 : exports);
  }
};

void append_json(std::string& out, const macho::Image& image, const ListedSymbol& symbol,
                 const std::optional<std::string>& demangled) {
  JsonRow row(out);
  row.field("symbol", symbol.name).address("address", symbol.address).field("kind", to_string(symbol.kind));
  row.field("image", image.name());
  if (demangled)
    row.field("demangled", demangled);
  if (symbol.definer != &image)
    row.field("library", symbol.library)
        .field("defined_in", symbol.definer != nullptr ? std::optional(symbol.definer->name()) : std::nullopt);
  if (symbol.weak)
    row.field("weak", true);
  row.end();
}

/// std::format pads by counting grapheme clusters, which would take a third of a listing's time.
void append_column(std::string& out, std::string_view ascii, std::size_t width) {
  out.append(ascii).append(2 + width - std::min(width, ascii.size()), ' ');
}

void append_text(std::string& out, const macho::Image& image, const ListedSymbol& symbol, std::string_view name) {
  append_column(out, symbol.address ? std::format("{:#x}", *symbol.address) : "-", 11);
  append_column(out, to_string(symbol.kind), 8);
  append_for_terminal(out, name);
  const auto source = symbol.definer != nullptr ? symbol.definer->name() : symbol.library;
  if (source && symbol.definer != &image) {
    append_for_terminal(out += symbol.weak ? "  (weak, from " : "  (from ", *source);
    out += ')';
  }
}

int list_symbols(Inputs& inputs, const SymbolsOptions& options) {
  const symbols::Pattern glob = symbols::Pattern::glob(options.glob);
  const symbols::Pattern regex = symbols::Pattern::regex(options.regex);
  const auto matches = [&](std::string_view name) { return glob.matches(name) && regex.matches(name); };
  symbols::Scope scope = scope_of(inputs, options.target);
  inputs.warn_of_missing_symbols(scope.space());

  const auto listing_of = [&](const macho::Image& image) {
    std::string out;
    const auto add = [&](const ListedSymbol& symbol) {
      if (!options.wants(symbol.kind))
        return;
      const auto demangled = options.demangle ? symbols::demangle(symbol.name) : std::nullopt;
      if (!matches(symbol.name) && !(demangled && matches(*demangled)))
        return;
      if (inputs.json)
        return append_json(out, image, symbol, demangled);
      append_text(out, image, symbol, demangled ? *demangled : symbol.name);
      if (scope.sole_image() == nullptr)
        append_for_terminal(out += "  ", image.name());
      out += '\n';
    };
    if (options.wants(ListedSymbol::Kind::exported) || options.wants(ListedSymbol::Kind::local))
      symbols::for_each_definition(symbols::NameTable(image), add);
    if (options.wants(ListedSymbol::Kind::imported))
      symbols::for_each_import(image, add);
    return out;
  };
  const bool is_search = !glob.matches_everything() || !regex.matches_everything();
  return print_listings(scope, listing_of, is_search ? "symbol" : "");
}

void print_links(const Inputs& inputs, const std::vector<symbols::Link>& links) {
  std::string out;
  for (const symbols::Link& link : links)
    if (inputs.json)
      JsonRow(out).field("image", link.image).field("kind", link.kind).field("symbol_count", link.symbols).end();
    else
      out += std::format("{:<8}  {:>5} symbol{}  {}\n", link.kind, link.symbols, link.symbols == 1 ? ' ' : 's',
                         for_terminal(link.image));
  print(out);
}

int list_links(Inputs& inputs, const SymbolsOptions& options) {
  if (options.target.empty())
    throw UsageError("--dependencies and --dependents need a TARGET");
  const macho::Image& image = inputs.target(options.target);
  if (options.dependencies) {
    print_links(inputs, in_context(image.name(), [&] { return symbols::dependencies_of(image); }));
    return 0;
  }
  symbols::Scope scope(inputs.cache());
  print_links(inputs, symbols::dependents_of(scope, image.name()));
  return report_faults(scope.faults());
}

int list_importers(Inputs& inputs, const SymbolsOptions& options) {
  symbols::Scope scope = scope_of(inputs, options.target);
  const std::vector<symbols::Importer> importers = symbols::importers_of(scope, options.imported_name);
  if (importers.empty() && scope.sole_image() == nullptr)
    std::ignore = symbols::find_definitions(scope, options.imported_name); // throws if the name is misspelt
  std::string out;
  for (const symbols::Importer& importer : importers)
    if (inputs.json)
      JsonRow(out)
          .field("image", importer.image)
          .field("symbol", importer.symbol)
          .field("library", importer.library)
          .end();
    else
      out += for_terminal(std::format("{}  {}  (from {})", importer.image, importer.symbol,
                                      importer.library.value_or("any library"))) +
             '\n';
  print(out);
  return report_faults(scope.faults());
}

int run(Inputs& inputs, const SymbolsOptions& options) {
  const bool lists =
      options.exports || options.imports || options.locals || !options.glob.empty() || !options.regex.empty();
  if (std::ranges::count(std::array{lists, options.dependencies, options.dependents, !options.imported_name.empty()},
                         true) > 1)
    throw UsageError("--dependencies, --dependents and --importers each go alone, without patterns or filters");
  if (options.dependencies || options.dependents)
    return list_links(inputs, options);
  return options.imported_name.empty() ? list_symbols(inputs, options) : list_importers(inputs, options);
}

} // namespace

Command symbols_command(Inputs& inputs) {
  const auto options = std::make_shared<SymbolsOptions>();
  return {.name = "symbols",
          .summary = "List exports, imports and local symbols, and who depends on what",
          .examples = {"uncache symbols libIOReport --exports '*Sample*'", "uncache symbols --match '^_IOReport.*Name'",
                       "uncache symbols libIOReport --dependents", "uncache symbols --importers IOReportCreateSamples"},
          .options = {{"TARGET", &options->target, "An image or a Mach-O file; by default, the whole cache"},
                      {"PATTERN", &options->glob, "Part of a name, or a glob with * and ?, in any case"},
                      {"-m,--match", &options->regex, "Only names that this regular expression matches", "REGEX"},
                      {"--exports", &options->exports, "Only exports and re-exports"},
                      {"--imports", &options->imports, "Only imports"},
                      {"--locals", &options->locals, "Only local symbols, and methods that have no symbol"},
                      {"-d,--demangle", &options->demangle, "Show and match the source form of C++ names too"},
                      {"--dependencies", &options->dependencies, "List the libraries that TARGET links to"},
                      {"--dependents", &options->dependents, "List the images that link to TARGET or use its symbols"},
                      {"--importers", &options->imported_name, "List the images that import this symbol", "SYMBOL"}},
          .run = [&inputs, options] { return run(inputs, *options); }};
}

} // namespace uncache::cli
