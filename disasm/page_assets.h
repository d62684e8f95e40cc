#pragma once

#include <string_view>

// The style sheet and the script of the disassembly page.
namespace uncache::disasm {

constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark; --ink: light-dark(#1f2328, #e6edf3); --dim: light-dark(#636c76, #9198a1);
  --paper: light-dark(#fff, #0d1117); --panel: light-dark(#f6f8fa, #161b22); --rule: light-dark(#d0d7de, #30363d);
  --link: light-dark(#0550ae, #79c0ff); --name: light-dark(#8250df, #d2a8ff); --text: light-dark(#116329, #7ee787);
  --mark: light-dark(#fff8c5, #4b3d11) }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; height: 100vh; display: grid; grid-template-columns: minmax(12rem, 22rem) minmax(0, 1fr);
  font: 14px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper) }
a { color: var(--link); text-decoration: none }
a:hover, a:focus-visible { text-decoration: underline }
nav { display: flex; flex-direction: column; gap: .4rem; min-height: 0; padding: .8rem .8rem 0;
  background: var(--panel); border-right: 1px solid var(--rule) }
h1 { margin: 0; font-size: 1.15rem }
h1, h2, p { overflow-wrap: anywhere }
p { margin: 0; color: var(--dim) }
input { padding: .4rem; font: inherit }
#list { overflow-y: auto; flex: 1 }
#list a { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
#list a, h2, pre, section p { font: 13px/20px ui-monospace, Menlo, monospace }
main { overflow-y: auto }
section { padding: .8rem 1.2rem; border-bottom: 1px solid var(--rule); content-visibility: auto }
h2 { margin: 0; font-size: 15px; font-weight: 600 }
section p a + a, section p u + u { margin-left: 1ch }
pre { margin: .5rem 0 0; overflow-x: auto }
pre span { display: block; scroll-margin-top: 6rem }
b, i, q, u { font: inherit; text-decoration: none }
b { color: var(--link) }
i { color: var(--dim) }
q { color: var(--text); quotes: none }
u { color: var(--name) }
span:target, section:target h2, .found { background: var(--mark) }
@media (max-width: 50rem) { body { grid-template: 35vh minmax(0, 1fr) / minmax(0, 1fr) } }
)css";

constexpr std::string_view page_script = R"js(
const search = document.getElementById("search");
const links = [...document.querySelectorAll("#list a")];
const sections = [...document.querySelectorAll("main section")];
const textOf = element => element.textContent.toLowerCase();
let texts;

function filter() {
  const wanted = search.value.trim().toLowerCase();
  texts ??= sections.map(section => textOf(section.querySelector("header")) + textOf(section.querySelector("pre")));
  for (const line of document.querySelectorAll(".found")) line.classList.remove("found");
  let count = 0;
  sections.forEach((section, index) => {
    section.hidden = links[index].hidden = !texts[index].includes(wanted);
    if (section.hidden || ++count > 200 || !wanted) return;
    for (const line of section.querySelector("pre").children)
      if (textOf(line).includes(wanted)) line.classList.add("found");
  });
  document.getElementById("count").textContent = `${wanted ? count + " of " : ""}${sections.length} functions`;
}

search.addEventListener("input", filter);
addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.select();
  } else if (event.key === "Enter" && event.target === search) {
    (document.querySelector(".found") ?? sections.find(section => !section.hidden))?.scrollIntoView({block: "center"});
  }
});
// A link may lead to a function that the search hides.
addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link && document.getElementById(link.hash.slice(1)).closest("[hidden]")) {
    search.value = "";
    filter();
  }
});
)js";

} // namespace uncache::disasm
