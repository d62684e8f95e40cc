#include "symbols/query/strings.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "disasm/string_users.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <format>
#include <iterator>
#include <memory>

namespace uncache::cli {
namespace {

using symbols::StringLiteral;
using Kind = StringLiteral::Kind;

struct StringsOptions {
  std::string target;
  std::string regex;
  bool ignore_case = false;
  bool cstrings = false;
  bool cfstrings = false;
  bool selectors = false;
  bool functions = false;

  [[nodiscard]] bool wants(Kind kind) const {
    return kind == Kind::selector
               ? selectors
               : (kind == Kind::cstring ? cstrings : cfstrings) || !(cstrings || cfstrings || selectors);
  }
};

/// Writes the rows of one image.
struct Listing {
  const macho::Image* image;
  bool json = false;
  bool names_image = false;
  std::optional<std::map<Address, std::vector<std::string>>> users{};
  std::string out{};

  void add(const StringLiteral& string) { json ? add_json(string) : add_text(string); }

  void add_json(const StringLiteral& string) {
    JsonRow row(out);
    row.address("address", string.address).field("text", string.text).field("image", image->name());
    row.field("kind", to_string(string.kind));
    if (users)
      row.strings("functions", (*users)[string.address]);
    row.end();
  }

  void add_text(const StringLiteral& string) {
    std::format_to(std::back_inserter(out), "{:#x}  ", string.address);
    if (string.kind == Kind::selector)
      out += "@selector(" + for_terminal(string.text) + ')';
    else
      (out += string.kind == Kind::cfstring ? "@" : "") += c_quoted(string.text);
    if (names_image)
      append_for_terminal(out += "  ", image->name());
    out += '\n';
    if (users)
      for (const std::string& function : (*users)[string.address])
        out += "    " + for_terminal(symbols::demangle(function).value_or(function)) + '\n';
  }
};

int strings(Inputs& inputs, const StringsOptions& options) {
  const symbols::Pattern pattern = symbols::Pattern::regex(options.regex, options.ignore_case);
  symbols::Scope scope = scope_of(inputs, options.target);
  if (options.functions)
    inputs.warn_of_missing_symbols(scope.space());
  const auto listing_of = [&](const macho::Image& image) {
    const auto for_each_wanted = [&](const std::function<void(const StringLiteral&)>& visit) {
      for (const Kind kind : {Kind::cstring, Kind::cfstring, Kind::selector})
        if (options.wants(kind))
          symbols::for_each_string(image, kind, pattern, visit);
    };
    Listing listing{&image, inputs.json, scope.sole_image() == nullptr};
    if (options.functions) {
      std::vector<Address> addresses;
      for_each_wanted([&](const StringLiteral& string) { addresses.push_back(string.address); });
      listing.users = disasm::find_string_users(image, addresses);
    }
    for_each_wanted([&](const StringLiteral& string) { listing.add(string); });
    return std::move(listing.out);
  };
  return print_listings(scope, listing_of, pattern.matches_everything() ? "" : "string");
}

} // namespace

Command strings_command(Inputs& inputs) {
  const auto options = std::make_shared<StringsOptions>();
  return {
      .name = "strings",
      .summary = "List or search C strings and CFStrings",
      .examples = {"uncache strings --match 'IOReport.*Name'", "uncache strings libIOReport --cfstrings --functions"},
      .options = {{"TARGET", &options->target, "An image or a Mach-O file; by default, the whole cache"},
                  {"-m,--match", &options->regex, "Only strings that this regular expression matches", "REGEX"},
                  {"-i,--ignore-case", &options->ignore_case, "Match in any case"},
                  {"--cstrings", &options->cstrings, "List C strings"},
                  {"--cfstrings", &options->cfstrings, "List CFStrings"},
                  {"--selectors", &options->selectors, "List the selectors that are sent or implemented"},
                  {"-f,--functions", &options->functions, "Also give the functions that use each string"}},
      .run = [&inputs, options] { return strings(inputs, *options); }};
}

} // namespace uncache::cli
