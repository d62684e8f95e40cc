#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "disasm/graph_formats.h"
#include "support/escape.h"

#include <algorithm>
#include <format>
#include <memory>
#include <utility>

namespace uncache::cli {
namespace {

using disasm::CallGraph;

struct CallgraphOptions {
  std::string target;
  std::string function;
  std::string format = "text";
  std::uint64_t depth = 1;
  bool callers = false;
};

std::string to_json(const CallGraph& graph) {
  std::string out;
  for (const CallGraph::Edge edge : graph.edges) {
    const CallGraph::Node &caller = graph.nodes[edge.caller], &callee = graph.nodes[edge.callee];
    JsonRow row(out);
    row.field("caller", caller.symbol).field("callee", callee.symbol);
    row.address("caller_address", caller.address).field("caller_image", caller.image);
    row.address("callee_address", callee.address).field("callee_image", callee.image).end();
  }
  return out;
}

/// Each function, and under it its callees or callers.
std::string to_text(const CallGraph& graph, bool callers) {
  const auto heading_of = callers ? &CallGraph::Edge::callee : &CallGraph::Edge::caller;
  const auto line_of = [&](std::size_t index) {
    const CallGraph::Node& node = graph.nodes[index];
    const bool is_elsewhere = node.image && node.image != graph.nodes.front().image;
    return for_terminal(node.label() + (is_elsewhere ? std::format("  ({})", disasm::short_name(*node.image)) : "")) +
           '\n';
  };
  std::vector<CallGraph::Edge> edges = graph.edges;
  std::ranges::stable_sort(edges, {}, heading_of);
  std::string out;
  for (std::optional<std::size_t> heading; const CallGraph::Edge& edge : edges) {
    if (std::exchange(heading, edge.*heading_of) != edge.*heading_of)
      out += line_of(*heading);
    out += callers ? "  <- " + line_of(edge.caller) : "  -> " + line_of(edge.callee);
  }
  return out;
}

int callgraph(Inputs& inputs, const CallgraphOptions& options) {
  const macho::Image& image = inputs.target(options.target);
  const disasm::Selection roots =
      !options.function.empty()
          ? disasm::select_function(image, options.function)
          : in_context(image.name(), [&] { return disasm::Selection{&image, disasm::Analysis(image).functions()}; });
  const std::uint64_t depth = options.depth != 0 ? options.depth : UINT64_MAX;
  const CallGraph graph =
      options.callers ? disasm::graph_of_callers(roots, depth) : disasm::graph_of_callees(roots, depth);
  print(inputs.json                   ? to_json(graph)
        : options.format == "dot"     ? disasm::to_dot(graph)
        : options.format == "mermaid" ? disasm::to_mermaid(graph)
                                      : to_text(graph, options.callers));
  if (graph.edges.empty() && graph.faults.empty())
    report(options.callers ? "no caller was found" : "no call was found");
  return report_faults(graph.faults);
}

} // namespace

Command callgraph_command(Inputs& inputs) {
  const auto options = std::make_shared<CallgraphOptions>();
  return {
      .name = "callgraph",
      .summary = "Show what calls what, as text, DOT or Mermaid",
      .examples =
          {"uncache callgraph libIOReport -f IOReportCreateSamples --depth 2 --format dot | dot -Tsvg > calls.svg",
           "uncache callgraph libIOReport -f IOReportCreateSamples --callers"},
      .options = {{.names = "TARGET", .value = &options->target, .help = "An image or a Mach-O file", .required = true},
                  {"-f,--function", &options->function, "Start from this function; by default, from all", "FUNCTION"},
                  {"--callers", &options->callers, "Follow callers, in the whole cache, instead of callees"},
                  {"-d,--depth", &options->depth, "How many calls away to go: 1 by default, 0 for no limit", "N"},
                  {.names = "--format",
                   .value = &options->format,
                   .help = "Text by default",
                   .value_name = "FORMAT",
                   .choices = {"text", "dot", "mermaid"}}},
      .run = [&inputs, options] { return callgraph(inputs, *options); }};
}

} // namespace uncache::cli
