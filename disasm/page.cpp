#include "disasm/page.h"

#include "disasm/page_assets.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

namespace uncache::disasm {
namespace {

class Page {
public:
  Page(Lister& lister, std::span<const Range> functions, Range shown);

  [[nodiscard]] std::string head() const;
  [[nodiscard]] std::string section(Range function) const;

private:
  [[nodiscard]] std::optional<Address> on_page(const symbols::Name& callee) const;
  [[nodiscard]] bool has_function(Address start) const {
    return std::ranges::binary_search(functions_, start, {}, &Range::start);
  }
  [[nodiscard]] std::string title_of(Address function) const;
  [[nodiscard]] std::string link_to(Address function) const;
  [[nodiscard]] std::string relatives(const Listing& listing) const;
  [[nodiscard]] std::string target_of(const Line& line, Range function) const;
  [[nodiscard]] std::string comment_of(const Line& line) const;

  Lister* lister_;
  std::span<const Range> functions_;
  Range shown_;
  std::map<Address, std::set<Address>> callers_;
};

Page::Page(Lister& lister, std::span<const Range> functions, Range shown)
    : lister_(&lister), functions_(functions), shown_(shown) {
  for (const Range function : functions)
    for (const Call& call : lister.analysis().trace(function).calls)
      if (const auto callee = on_page(lister.analysis().callee(call)))
        callers_[*callee].insert(function.start);
}

std::optional<Address> Page::on_page(const symbols::Name& callee) const {
  return callee.definer == &lister_->analysis().image() && has_function(*callee.address) ? callee.address
                                                                                         : std::nullopt;
}

std::string Page::title_of(Address function) const {
  const std::string label = label_of(function, lister_->analysis().name_at(function));
  return for_markup(symbols::demangle(label).value_or(label));
}

std::string Page::link_to(Address function) const {
  return std::format("<a href=\"#f{:x}\">{}</a>", function, title_of(function));
}

std::string Page::head() const {
  const macho::Image& image = lister_->analysis().image();
  std::string html = std::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<nav>
<h1>{0}</h1>
<p>{2}, {3}</p>
<input id="search" type="search" aria-label="Search" placeholder="Search names, strings and code">
<p id="count" aria-live="polite">{4} functions</p>
<div id="list">
)",
                                 for_markup(short_name(image.name())), page_style, for_markup(image.name()),
                                 image.cpu.name(), functions_.size());
  for (const Range function : functions_)
    html += link_to(function.start) + '\n';
  return html + "</div>\n</nav>\n<main>\n";
}

std::string Page::relatives(const Listing& listing) const {
  std::string html;
  if (const auto found = callers_.find(listing.range.start); found != callers_.end()) {
    html += "<p class=\"callers\">Called by";
    for (const Address caller : found->second)
      html += ' ' + link_to(caller);
    html += "</p>\n";
  }
  std::set<Address> callees;
  for (const Line& line : listing.lines)
    if (const auto callee = line.callee != nullptr ? on_page(*line.callee) : std::nullopt)
      callees.insert(*callee);
  if (!callees.empty()) {
    html += "<p class=\"callees\">Calls";
    for (const Address callee : callees)
      html += ' ' + link_to(callee);
    html += "</p>\n";
  }
  return html;
}

std::string Page::target_of(const Line& line, Range function) const {
  const std::string name = for_markup(line.target_name);
  if (!line.target)
    return {};
  if (const auto callee = line.callee != nullptr ? on_page(*line.callee) : std::nullopt)
    return std::format("<a href=\"#f{:x}\">{}</a>", *callee, name);
  if (line.callee == nullptr && function.contains(*line.target) && shown_.contains(*line.target) &&
      !name.starts_with("0x"))
    return std::format("<a href=\"#l{:x}\">{}</a>", *line.target, name);
  return std::format("<u>{}</u>", name);
}

std::string Page::comment_of(const Line& line) const {
  if (line.comment.empty())
    return {};
  const auto function = line.callee != nullptr ? on_page(*line.callee) : line.data;
  if (function && has_function(*function))
    return std::format("  <i>;</i> <a href=\"#f{:x}\">{}</a>", *function, for_markup(line.comment));
  return std::format("  <{0}>; {1}</{0}>", line.operand && line.operand->is_string() ? 'q' : 'i',
                     for_markup(line.comment));
}

std::string Page::section(Range function) const {
  constexpr std::size_t line_height = 20, heading_height = 80; // pixels; lets the browser skip what is out of view
  const Listing listing = lister_->list(function);
  std::string code;
  for (const Line& line : listing.lines) {
    if (!shown_.contains(line.address))
      continue;
    if (!line.label.empty())
      code += std::format("<span id=\"l{:x}\"><b>{}:</b><i>{}{}</i></span>", line.address, for_markup(line.label),
                          line.label_comment.empty() ? "" : "  ; ", line.label_comment);
    code += std::format("<span>  <i>{:#x}</i>  {:7} {}{}{}</span>", line.address, line.spelling.mnemonic,
                        for_markup(line.spelling.operands), target_of(line, function), comment_of(line));
  }
  const bool is_mangled = listing.name && symbols::demangle(*listing.name);
  return std::format("<section id=\"f{:x}\" style=\"contain-intrinsic-size:auto {}px\">\n"
                     "<header><h2>{}</h2><p>{}</p></header>\n{}<pre>{}</pre>\n</section>\n",
                     function.start, heading_height + (line_height * listing.lines.size()), title_of(function.start),
                     is_mangled ? for_markup(*listing.name) : "", relatives(listing), code);
}

} // namespace

void write_page(Lister& lister, std::span<const Range> functions, Range shown,
                const std::function<void(std::string_view)>& write) {
  const Page page(lister, functions, shown);
  write(page.head());
  for (const Range function : functions)
    write(page.section(function));
  write(std::format("</main>\n<script>{}</script>\n</html>\n", page_script));
}

} // namespace uncache::disasm
