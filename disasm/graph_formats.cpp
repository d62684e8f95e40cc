#include "disasm/graph_formats.h"

#include "support/escape.h"

#include <format>
#include <map>

namespace uncache::disasm {
namespace {

/// Graphviz expands HTML entities and backslash sequences in a quoted label.
std::string dot_label(std::string_view text) {
  std::string label = "\"";
  for (const char c : for_terminal(text))
    label += c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return label + '"';
}

/// In a quoted label Mermaid still acts on HTML, Markdown, `$$` formulas, `%%` directives and `fa:fa-` icons.
std::string mermaid_label(std::string_view text) {
  std::string label = "\"";
  for (const char c : for_terminal(text)) {
    const bool is_special = std::string_view("\"#%&*;<>\\`{|}~").contains(c) || (c == '$' && label.ends_with('$')) ||
                            (c == '-' && label.ends_with(":fa"));
    label += is_special ? std::format("#{};", static_cast<int>(c)) : std::string{c};
  }
  return label + '"';
}

/// Those of an unknown image come under the empty name.
std::map<std::string_view, std::vector<std::size_t>> nodes_by_image(const CallGraph& graph) {
  std::map<std::string_view, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i)
    groups[graph.nodes[i].image.value_or("")].push_back(i);
  return groups;
}

} // namespace

std::string to_dot(const CallGraph& graph) {
  std::string out = "digraph calls {\n  rankdir=LR;\n  node [shape=box, fontname=\"monospace\"];\n";
  for (const auto& [image, nodes] : nodes_by_image(graph)) {
    out += image.empty()
               ? "  subgraph {\n"
               : std::format("  subgraph cluster_{} {{\n    label={};\n", nodes.front(), dot_label(short_name(image)));
    for (const std::size_t node : nodes)
      out += std::format("    n{} [label={}];\n", node, dot_label(graph.nodes[node].label()));
    out += "  }\n";
  }
  for (const CallGraph::Edge edge : graph.edges)
    out += std::format("  n{} -> n{};\n", edge.caller, edge.callee);
  return out + "}\n";
}

std::string to_mermaid(const CallGraph& graph) {
  std::string out = "flowchart LR\n";
  for (const auto& [image, nodes] : nodes_by_image(graph)) {
    out += std::format("  subgraph image{} [{}]\n", nodes.front(),
                       mermaid_label(image.empty() ? "unknown" : short_name(image)));
    for (const std::size_t node : nodes)
      out += std::format("    n{}[{}]\n", node, mermaid_label(graph.nodes[node].label()));
    out += "  end\n";
  }
  for (const CallGraph::Edge edge : graph.edges)
    out += std::format("  n{} --> n{}\n", edge.caller, edge.callee);
  return out;
}

} // namespace uncache::disasm
