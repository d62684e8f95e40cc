#include "disasm/xref.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <array>
#include <charconv>
#include <format>
#include <memory>
#include <utility>

namespace uncache::cli {
namespace {

using disasm::Xref;

struct XrefOptions {
  std::string query;
  std::string target;
  bool selector = false;
  bool string = false;
};

/// The function or variable that holds a run of references.
struct Holder {
  Range range;
  std::optional<std::string_view> image{};
  std::optional<Address> start{};
  std::optional<std::string_view> name{};
  std::optional<std::string> section{}; ///< of data
  std::string label{};                  ///< for text
};

Holder holder_of(disasm::Analysis& analysis, const Xref& xref) {
  Holder holder{{xref.site, 1}, analysis.image().name()};
  if (const auto function = xref.kind != Xref::Kind::pointer ? analysis.function_at(xref.site) : std::nullopt) {
    holder = {*function, holder.image, function->start, analysis.name_at(function->start)};
  } else if (const macho::Section* section = analysis.image().section_at(xref.site)) {
    holder.section = std::format("{},{}", section->segment, section->name);
    if (const auto variable = analysis.resolver().names().enclosing(xref.site)) {
      holder.start = variable->address;
      holder.name = variable->name;
    }
  }
  return holder;
}

std::string label_of(const Holder& holder) {
  if (!holder.start)
    return for_terminal(holder.section.value_or(holder.image ? "" : "shared GOT or table"));
  const auto source = holder.name.and_then(symbols::demangle);
  return for_terminal(source ? *source : disasm::label_of(*holder.start, holder.name));
}

void append_hex(std::string& out, std::uint64_t number) {
  std::array<char, 19> text{'0', 'x'};
  out.append(text.data(), std::to_chars(&text[2], &text.back(), number, 16).ptr);
}

void append_text(std::string& out, const Xref& xref, const Holder& holder, std::string_view image) {
  static constexpr std::array<std::string_view, 6> kinds{"  call       ", "  tail call  ", "  address    ",
                                                         "  load       ", "  store      ", "  pointer    "};
  append_hex(out, xref.site);
  out += kinds[std::to_underlying(xref.kind)];
  out += image;
  out += holder.label;
  if (holder.start && *holder.start != xref.site)
    append_hex(out += '+', xref.site - *holder.start);
  out += '\n';
}

void append_json(std::string& out, const Xref& xref, const Holder& holder) {
  static constexpr std::array<std::string_view, 6> kinds{"call", "call", "address", "load", "store", "pointer"};
  JsonRow row(out);
  row.address("address", xref.site).field("image", holder.image);
  row.field("function", holder.section ? std::nullopt : holder.name)
      .field("kind", kinds[std::to_underlying(xref.kind)]);
  if (xref.kind == Xref::Kind::tail_call)
    row.field("tail", true);
  if (holder.section)
    row.field("section", *holder.section).field("variable", holder.name);
  if (holder.start)
    row.field("offset", xref.site - *holder.start);
  if (xref.target != 0)
    row.address("target", xref.target);
  row.end();
}

std::string listing_of(const macho::Image& image, const disasm::XrefSearch& search, bool json) {
  disasm::Analysis analysis(image);
  const std::string image_label = for_terminal(disasm::short_name(image.name())) + "  ";
  const std::vector<Xref> found = search.in(analysis);
  std::string out;
  out.reserve(found.size() * (json ? 256 : 128));
  Holder holder;
  for (const Xref& xref : found) {
    if (!holder.range.contains(xref.site)) {
      holder = holder_of(analysis, xref);
      holder.label = json ? "" : label_of(holder);
    }
    if (json)
      append_json(out, xref, holder);
    else
      append_text(out, xref, holder, image_label);
  }
  return out;
}

std::string listing_outside_images(const disasm::XrefSearch& search, bool json) {
  Holder nobody;
  nobody.label = label_of(nobody);
  std::string out;
  for (const Xref& xref : search.outside_images())
    if (json)
      append_json(out, xref, nobody);
    else
      append_text(out, xref, nobody, "");
  return out;
}

int xref(Inputs& inputs, const XrefOptions& options) {
  if (options.selector && options.string)
    throw UsageError("--selector and --string exclude each other");
  symbols::Scope scope = scope_of(inputs, options.target);
  inputs.warn_of_missing_symbols(scope.space());
  const auto seek = options.selector ? disasm::seek_selector
                    : options.string ? disasm::seek_string
                                     : disasm::seek_symbol;
  const disasm::Sought sought = seek(scope, options.query);
  if (!sought.imports.empty() && disasm::is_cut_off(*scope.sole_image()))
    report(std::format("warning: {} was extracted without repair, so most uses of its imports cannot be told",
                       scope.name()));
  const disasm::XrefSearch search(scope, sought);
  bool found = false;
  const auto show = [&](const std::string& listing) {
    print(listing);
    found |= !listing.empty();
  };
  scope.for_each([&](const macho::Image& image) { return listing_of(image, search, inputs.json); }, show);
  show(listing_outside_images(search, inputs.json));

  std::vector<std::string> faults = scope.faults();
  for (const std::string& fault : search.faults())
    if (!std::ranges::contains(faults, fault))
      faults.push_back(fault);
  if (!found && faults.empty())
    report(std::format("nothing in {} refers to {}", scope.name(), options.query));
  return report_faults(faults);
}

} // namespace

Command xref_command(Inputs& inputs) {
  const auto options = std::make_shared<XrefOptions>();
  return {
      .name = "xref",
      .summary = "Find the calls, loads and pointers that refer to something",
      .examples = {"uncache xref IOReportCreateSamples", "uncache xref --string IOReportChannels libIOReport",
                   "uncache xref --selector sampleWithInterval:error:", "uncache xref CFRelease /usr/bin/powermetrics"},
      .options = {{.names = "ADDRESS_OR_SYMBOL",
                   .value = &options->query,
                   .help = "An address, or a C, mangled, demangled or Objective-C name",
                   .required = true},
                  {"TARGET", &options->target, "The image or Mach-O file to search; by default, the whole cache"},
                  {"--selector", &options->selector, "The first argument is a selector"},
                  {"--string", &options->string, "The first argument is the whole text of a C string or CFString"}},
      .run = [&inputs, options] { return xref(inputs, *options); }};
}

} // namespace uncache::cli
