#include "disasm/page.h"

#include "disasm/page_assets.h"
#include "support/escape.h"
#include "symbols/demangle.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <iterator>
#include <set>

namespace uncache::disasm {
namespace {

/// The starts of a callee and of its caller.
using Link = std::pair<Address, Address>;

/// The page as one thread sees it.
class Page {
public:
  /// `links` are sorted.
  Page(Lister& lister, std::span<const Range> functions, Range shown, std::span<const Link> links)
      : lister_(&lister), functions_(functions), shown_(shown), links_(links) {}

  [[nodiscard]] std::string head() const;
  void add_links(Range function, std::vector<Link>& links) const;
  void add_section(Range function, std::string& html) const;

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
  std::span<const Link> links_;
};

void Page::add_links(Range function, std::vector<Link>& links) const {
  for (const Call& call : lister_->analysis().trace(function).calls)
    if (const auto callee = on_page(lister_->analysis().callee(call)))
      links.emplace_back(*callee, function.start);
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
  if (const auto callers = std::ranges::equal_range(links_, listing.range.start, {}, &Link::first); !callers.empty()) {
    html += "<p class=\"callers\">Called by";
    for (const Link& link : callers)
      html += ' ' + link_to(link.second);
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
  if (!line.target)
    return {};
  const std::string name = for_markup(line.target_name);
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

void Page::add_section(Range function, std::string& html) const {
  constexpr std::size_t line_height = 20, heading_height = 80; // pixels; lets the browser skip what is out of view
  constexpr std::size_t mnemonic_width = 7;
  const Listing listing = lister_->list(function);
  const bool is_mangled = listing.name && symbols::demangle(*listing.name);
  const auto out = std::back_inserter(html);
  std::format_to(out,
                 "<section id=\"f{:x}\" style=\"contain-intrinsic-size:auto {}px\">\n"
                 "<header><h2>{}</h2><p>{}</p></header>\n{}<pre>",
                 function.start, heading_height + (line_height * listing.lines.size()), title_of(function.start),
                 is_mangled ? for_markup(*listing.name) : "", relatives(listing));
  for (const Line& line : listing.lines) {
    if (!shown_.contains(line.address))
      continue;
    if (!line.label.empty())
      std::format_to(out, "<span id=\"l{:x}\"><b>{}:</b><i>{}{}</i></span>", line.address, for_markup(line.label),
                     line.label_comment.empty() ? "" : "  ; ", line.label_comment);
    // Appended piece by piece, since std::format would take longer than the disassembly.
    std::array<char, 16> digits{};
    html += "<span>  <i>0x";
    html.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), line.address, 16).ptr);
    html.append("</i>  ").append(line.spelling.mnemonic);
    html.append(1 + mnemonic_width - std::min(mnemonic_width, line.spelling.mnemonic.size()), ' ');
    append_for_markup(html, line.spelling.operands);
    html.append(target_of(line, function)).append(comment_of(line)).append("</span>");
  }
  html += "</pre>\n</section>\n";
}

} // namespace

void write_page(Team<Lister>& listers, std::span<const Range> functions, Range shown,
                const std::function<void(std::string_view)>& write) {
  std::vector<Link> links;
  listers.for_each<std::vector<Link>>(
      functions,
      [&](Lister& lister, std::size_t index, std::vector<Link>& found) {
        Page(lister, functions, shown, {}).add_links(functions[index], found);
      },
      [&](const std::vector<Link>& found) { links.append_range(found); });
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());

  write(Page(listers.lead(), functions, shown, links).head());
  const auto add_section = [&](Lister& lister, std::size_t index, std::string& html) {
    Page(lister, functions, shown, links).add_section(functions[index], html);
  };
  listers.for_each<std::string>(functions, add_section, write);
  write(std::format("</main>\n<script>{}</script>\n</html>\n", page_script));
}

} // namespace uncache::disasm
