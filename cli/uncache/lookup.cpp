#include "symbols/query/lookup.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"
#include "symbols/demangle.h"
#include "symbols/query/find_symbol.h"

#include <algorithm>
#include <format>
#include <iostream>
#include <memory>
#include <unistd.h>
#include <utility>

namespace uncache::cli {
namespace {

using symbols::Answer;
using symbols::Place;

struct LookupOptions {
  std::vector<std::string> queries;
  std::string target;
  std::string slide;
  bool all = false;
};

void append_json(std::string& out, const std::string& query, const Place& place, std::uint64_t slide) {
  JsonRow row(out);
  row.field("query", query)
      .address("address", place.address)
      .field("symbol", place.symbol)
      .field("offset", place.start.transform([&](Address start) { return place.address - start; }))
      .field("image", place.image != nullptr ? std::optional(place.image->name()) : std::nullopt)
      .field("kind", to_string(place.kind));
  if (place.section != nullptr)
    row.field("segment", place.section->segment).field("section", place.section->name);
  if (const auto source = place.symbol.and_then(symbols::demangle))
    row.field("demangled", source);
  if (place.text)
    row.field("text", place.text);
  if (place.target)
    row.address("target", place.target->address)
        .field("target_symbol", place.target->symbol)
        .field("target_addend", place.target->addend)
        .field("target_image", place.target->image);
  if (slide != 0)
    row.address("slid_address", place.address + slide);
  row.end();
}

std::string readable(const std::string& symbol) { return symbols::demangle(symbol).value_or(symbol); }

std::string what_it_is(const Place& place) {
  const std::string name = place.symbol ? readable(*place.symbol) : "unknown";
  switch (place.kind) {
  case Place::Kind::stub:
    return "stub for " + name;
  case Place::Kind::got:
    return "GOT slot for " + name;
  case Place::Kind::cfstring:
  case Place::Kind::string:
    return (place.symbol ? name + " = " : "") + (place.kind == Place::Kind::cfstring ? "@" : "") +
           (place.text ? c_quoted(*place.text) : "unknown");
  default:
    return place.symbol || !place.start ? name : std::format("sub_{:x}", *place.start);
  }
}

std::string where_it_leads(const Place& place) {
  const symbols::Name& target = *place.target;
  std::string text;
  if (place.kind == Place::Kind::data && (target.symbol || place.text))
    text += ' ' + (target.symbol ? readable(*target.symbol) : c_quoted(*place.text));
  if (target.addend != 0)
    text += std::format(" {:+#x}", target.addend);
  if (target.address)
    text += std::format(" {:#x}", *target.address);
  if (target.image)
    text += std::format(" in {}", *target.image);
  return text.empty() ? text : "  ->" + text;
}

void append_text(std::string& out, const Place& place, std::uint64_t slide) {
  std::string line = std::format("{:#x}", place.address);
  if (slide != 0)
    line += std::format(" (slid {:#x})", place.address + slide);
  line += "  " + what_it_is(place);
  if (place.start && place.start != place.address)
    line += std::format(" + {:#x}", place.address - *place.start);
  line += std::format("  {}", place.image != nullptr ? place.image->name() : "(in no image)");
  if (place.section != nullptr)
    line += std::format("  {},{}", place.section->segment, place.section->name);
  append_for_terminal(out, place.target ? line + where_it_leads(place) : line);
  out += '\n';
}

constexpr std::size_t longest_query = 1 << 16;

std::string_view query_in(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view blanks = " \t\r";
  if (line.contains('\0'))
    throw Error("standard input has NUL bytes; if it is UTF-16, save it as UTF-8");
  line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  if (line.contains('\r'))
    throw Error("standard input has lines that end in CR alone; end them in LF");
  return line;
}

class Session {
public:
  Session(Inputs& inputs, const LookupOptions& options)
      : json_(inputs.json), scope_(scope_of(inputs, options.target)), options_{.with_hidden = options.all} {
    const auto slide = options.slide.empty() ? 0 : symbols::parse_address(options.slide);
    if (!slide)
      throw UsageError("--slide takes a hexadecimal number, such as 0x1c000, and not " + options.slide);
    options_.slide = *slide;
    inputs.warn_of_missing_symbols(scope_.space());
  }

  void answer(std::span<const std::string> queries) {
    const std::vector<Answer> answers = symbols::look_up(scope_, queries, options_);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      std::string out;
      for (const Place& place : answers[i].places)
        json_ ? append_json(out, queries[i], place, options_.slide) : append_text(out, place, options_.slide);
      print(out);
      if (!answers[i].fault.empty()) {
        flush_output();
        report(answers[i].fault);
        failed_ = true;
      }
    }
  }

  /// Unless a person is typing them, queries are answered in batches, since each batch of names reads every image.
  void answer_standard_input() {
    const std::size_t batch_size = ::isatty(STDIN_FILENO) != 0 ? 1 : 1 << 16;
    std::string buffer(longest_query + 1, '\0');
    std::vector<std::string> batch;
    while (std::cin.getline(buffer.data(), std::ssize(buffer))) {
      const std::string_view line(buffer.data(), std::cin.gcount() - (std::cin.eof() ? 0 : 1));
      if (const std::string_view query = query_in(line); !query.empty())
        batch.emplace_back(query);
      if (batch.size() == batch_size)
        answer(std::exchange(batch, {}));
    }
    answer(batch);
    if (!std::cin.eof())
      throw Error("standard input: a line is longer than the limit of {} bytes", longest_query);
  }

  [[nodiscard]] int finish() const { return std::max(report_faults(scope_.faults()), failed_ ? 1 : 0); }

private:
  bool json_;
  symbols::Scope scope_;
  symbols::LookupOptions options_;
  bool failed_ = false;
};

int lookup(Inputs& inputs, const LookupOptions& options) {
  if (options.queries.empty() && ::isatty(STDIN_FILENO) != 0)
    throw UsageError("give an address or a symbol, or a list of them on standard input");
  Session session(inputs, options);
  std::vector<std::string> queries = options.queries;
  const bool reads_input = queries.empty() || std::erase(queries, "-") != 0;
  session.answer(queries);
  if (reads_input)
    session.answer_standard_input();
  return session.finish();
}

} // namespace

Command lookup_command(Inputs& inputs) {
  const auto options = std::make_shared<LookupOptions>();
  return {.name = "lookup",
          .summary = "Say what is at an address, or where a symbol is",
          .examples = {"uncache lookup 0x1800a4000 CFRelease 'std::terminate' '-[NSObject init]'",
                       "uncache lookup --slide 0x1c000 --json < addresses.txt"},
          .options = {{"ADDRESS_OR_SYMBOL", &options->queries, "With none, or with -, one a line from standard input"},
                      {"-i,--image", &options->target, "Look only in this image or Mach-O file", "TARGET"},
                      {"-s,--slide", &options->slide, "The addresses are from a process with this slide", "HEX"},
                      {"-a,--all", &options->all, "Also give local symbols that have the name of an export"}},
          .run = [&inputs, options] { return lookup(inputs, *options); }};
}

} // namespace uncache::cli
