#include "disasm/logs.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <format>
#include <memory>

namespace uncache::cli {
namespace {

using disasm::LogSite;

void add_details(JsonRow& row, const LogSite& site) {
  if (site.kind == LogSite::Kind::kdebug)
    row.address("debug_id", site.debug_id.transform([](disasm::DebugId id) { return std::uint64_t{id.value}; }));
  else if (site.kind != LogSite::Kind::dtrace)
    row.field("format", site.format).field("type", site.type);
  if (site.name)
    row.field("name", *site.name);
  if (const auto id = site.debug_id) {
    row.field("class", id->class_number()).field("class_name", id->class_name());
    row.field("subclass", id->subclass()).field("code", id->code()).field("qualifier", id->qualifier());
  }
}

std::string details_of(const LogSite& site) {
  if (const auto id = site.debug_id)
    return std::format("{:#010x}: class {}{}, subclass {}, code {}", id->value, id->class_number(),
                       id->class_name() ? std::format(" ({})", *id->class_name()) : "", id->subclass(), id->code());
  if (site.kind == LogSite::Kind::dtrace)
    return for_terminal(*site.name);
  return (site.name ? c_quoted(*site.name) + ' ' : "") + site.format.transform(c_quoted).value_or("unknown");
}

std::string listing_of(const macho::Image& image, bool json, bool names_image) {
  disasm::Analysis analysis(image);
  std::string out;
  for (const LogSite& site : disasm::find_log_sites(analysis)) {
    const auto function = analysis.function_at(site.address).transform([](Range range) { return range.start; });
    const auto name = function ? analysis.name_at(*function) : std::nullopt;
    if (json) {
      JsonRow row(out);
      row.address("address", site.address).field("function", name).field("kind", to_string(site.kind));
      add_details(row, site);
      row.field("callee", site.callee).address("function_address", function).field("image", image.name()).end();
      continue;
    }
    const auto type = site.debug_id ? site.debug_id->qualifier() : site.type;
    const std::string label =
        name.and_then(symbols::demangle).value_or(function ? disasm::label_of(*function, name) : "");
    out += std::format("{:#x}  {:14}  {}{}  {}\n", site.address,
                       std::format("{} {}", to_string(site.kind), type.value_or("")),
                       names_image ? for_terminal(disasm::short_name(image.name())) + "  " : "", for_terminal(label),
                       details_of(site));
  }
  return out;
}

int logs(Inputs& inputs, const std::string& target) {
  symbols::Scope scope = scope_of(inputs, target);
  inputs.warn_of_missing_symbols(scope.space());
  if (scope.sole_image() != nullptr && disasm::is_cut_off(*scope.sole_image()))
    report(std::format("warning: {} was extracted without repair, so calls to NSLog and kdebug may be missed",
                       scope.name()));
  return print_listings(
      scope, [&](const macho::Image& image) { return listing_of(image, inputs.json, target.empty()); }, "");
}

} // namespace

Command logs_command(Inputs& inputs) {
  const auto target = std::make_shared<std::string>();
  return {.name = "logs",
          .summary = "List where code logs and traces: os_log, NSLog, signposts, kdebug and DTrace",
          .examples = {"uncache logs libIOReport", "uncache logs | grep 'has no label'"},
          .options = {{"TARGET", target.get(), "An image or a Mach-O file; by default, the whole cache"}},
          .run = [&inputs, target] { return logs(inputs, *target); }};
}

} // namespace uncache::cli
