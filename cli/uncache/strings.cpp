#include "symbols/query/strings.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"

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

  [[nodiscard]] bool wants(Kind kind) const {
    return kind == Kind::selector
               ? selectors
               : (kind == Kind::cstring ? cstrings : cfstrings) || !(cstrings || cfstrings || selectors);
  }
};

void append_text(std::string& out, const StringLiteral& string) {
  std::format_to(std::back_inserter(out), "{:#x}  ", string.address);
  if (string.kind == Kind::selector)
    out += "@selector(" + for_terminal(string.text) + ')';
  else
    (out += string.kind == Kind::cfstring ? "@" : "") += c_quoted(string.text);
}

int strings(Inputs& inputs, const StringsOptions& options) {
  const symbols::Pattern pattern = symbols::Pattern::regex(options.regex, options.ignore_case);
  symbols::Scope scope = scope_of(inputs, options.target);
  const auto listing_of = [&](const macho::Image& image) {
    std::string out;
    const auto add = [&](const StringLiteral& string) {
      if (inputs.json) {
        JsonRow row(out);
        row.address("address", string.address).field("text", string.text).field("image", image.name());
        return row.field("kind", to_string(string.kind)).end();
      }
      append_text(out, string);
      if (scope.sole_image() == nullptr)
        append_for_terminal(out += "  ", image.name());
      out += '\n';
    };
    for (const Kind kind : {Kind::cstring, Kind::cfstring, Kind::selector})
      if (options.wants(kind))
        symbols::for_each_string(image, kind, pattern, add);
    return out;
  };
  return print_listings(scope, listing_of, pattern.matches_everything() ? "" : "string");
}

} // namespace

Command strings_command(Inputs& inputs) {
  const auto options = std::make_shared<StringsOptions>();
  return {.name = "strings",
          .summary = "List or search C strings and CFStrings",
          .examples = {"uncache strings --match 'IOReport.*Name'", "uncache strings libIOReport --cfstrings"},
          .options = {{"TARGET", &options->target, "An image or a Mach-O file; by default, the whole cache"},
                      {"-m,--match", &options->regex, "Only strings that this regular expression matches", "REGEX"},
                      {"-i,--ignore-case", &options->ignore_case, "Match in any case"},
                      {"--cstrings", &options->cstrings, "List C strings"},
                      {"--cfstrings", &options->cfstrings, "List CFStrings"},
                      {"--selectors", &options->selectors, "List the selectors that are sent or implemented"}},
          .run = [&inputs, options] { return strings(inputs, *options); }};
}

} // namespace uncache::cli
