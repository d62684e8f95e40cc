#include "disasm/call_graph.h"

#include "disasm/team.h"
#include "disasm/xref.h"
#include "symbols/demangle.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

namespace uncache::disasm {
namespace {

using Node = CallGraph::Node;

Node node_of(Analysis& analysis, Address function) {
  const auto name = analysis.name_at(function);
  return {name ? std::optional<std::string>(*name) : std::nullopt, function, analysis.image().name(),
          &analysis.image()};
}

std::optional<Node> node_of(const symbols::Name& callee, const Call& call) {
  if (callee.selector)
    return Node{.symbol = callee.symbol, .image = callee.image};
  if (callee.symbol || callee.definer != nullptr)
    return Node{callee.symbol, callee.address, callee.image, callee.definer};
  return call.target ? std::optional(Node{.address = call.target}) : std::nullopt;
}

struct NodeHash {
  std::size_t operator()(const Node& node) const {
    return node.address ? std::hash<Address>()(*node.address) : std::hash<std::optional<std::string>>()(node.symbol);
  }
};

/// Grows a graph from its roots, one level at a time.
class Builder {
public:
  explicit Builder(const Selection& roots) {
    in_context(roots.image->name(), [&] {
      Analysis analysis(*roots.image);
      for (const Range function : roots.functions)
        add(node_of(analysis, function.start));
    });
  }

  [[nodiscard]] const Node& operator[](std::size_t index) const { return graph_.nodes[index]; }

  /// The nodes that are new since the last call.
  std::vector<std::size_t> next_level() {
    std::vector<std::size_t> level;
    for (; level_start_ < graph_.nodes.size(); ++level_start_)
      level.push_back(level_start_);
    return level;
  }

  std::size_t add(const Node& node) {
    const auto [entry, is_new] = indexes_.try_emplace(node, graph_.nodes.size());
    if (is_new)
      graph_.nodes.push_back(node);
    return entry->second;
  }

  void link(CallGraph::Edge edge) {
    if (edges_.insert(edge).second)
      graph_.edges.push_back(edge);
  }

  void note_fault(const std::string& fault) {
    if (!std::ranges::contains(graph_.faults, fault))
      graph_.faults.push_back(fault);
  }

  CallGraph finish() { return std::move(graph_); }

private:
  CallGraph graph_;
  std::unordered_map<Node, std::size_t, NodeHash> indexes_;
  std::set<CallGraph::Edge> edges_;
  std::size_t level_start_ = 0;
};

/// `callers` are nodes of that image.
void add_callees(Builder& graph, Team<Analysis>& analyses, std::span<const std::size_t> callers) {
  struct Found {
    std::size_t caller = 0;
    Node callee;
  };
  std::vector<Range> functions;
  functions.reserve(callers.size());
  for (const std::size_t caller : callers)
    functions.push_back(analyses.lead().function_at(*graph[caller].address).value_or(Range{}));
  const auto find = [&](Analysis& analysis, std::size_t index, std::vector<Found>& found) {
    if (functions[index].size != 0)
      for (const Call& call : analysis.trace(functions[index]).calls)
        if (auto callee = node_of(analysis.callee(call), call))
          found.emplace_back(callers[index], *std::move(callee));
  };
  analyses.for_each<std::vector<Found>>(functions, find, [&](const std::vector<Found>& found) {
    for (const auto& [caller, callee] : found)
      graph.link({caller, graph.add(callee)});
  });
}

/// Each caller in the image, with the address that it calls.
std::vector<std::pair<Node, Address>> callers_in(const macho::Image& image, const XrefSearch& search) {
  std::vector<std::pair<Node, Address>> callers;
  Analysis analysis(image);
  for (const Xref& xref : search.in(analysis))
    if (const auto function = xref.is_call() ? analysis.function_at(xref.site) : std::nullopt)
      callers.emplace_back(node_of(analysis, function->start), xref.target);
  return callers;
}

} // namespace

std::string Node::label() const {
  if (symbol)
    return symbols::demangle(*symbol).value_or(*symbol);
  return definer != nullptr ? label_of(*address, std::nullopt) : std::format("{:#x}", address.value_or(0));
}

CallGraph graph_of_callees(const Selection& roots, std::uint64_t depth) {
  Builder graph(roots);
  std::map<const macho::Image*, Team<Analysis>> analyses;
  for (auto level = graph.next_level(); !level.empty() && depth-- > 0; level = graph.next_level())
    for (std::span<const std::size_t> rest = level; !rest.empty();) {
      const macho::Image* image = graph[rest.front()].definer;
      const std::span callers(
          rest.begin(), std::ranges::find_if(rest, [&](std::size_t node) { return graph[node].definer != image; }));
      rest = rest.subspan(callers.size());
      try {
        if (image != nullptr)
          add_callees(graph, analyses.try_emplace(image, *image).first->second, callers);
      } catch (const Error& error) {
        graph.note_fault(std::format("{}: {}", image->name(), error.what()));
      }
    }
  return graph.finish();
}

CallGraph graph_of_callers(const Selection& roots, std::uint64_t depth) {
  Builder graph(roots);
  const auto* cache = dynamic_cast<const dsc::Cache*>(&roots.image->space());
  symbols::Scope scope = cache != nullptr ? symbols::Scope(*cache) : symbols::Scope(*roots.image);
  for (auto level = graph.next_level(); !level.empty() && depth-- > 0; level = graph.next_level()) {
    std::map<Address, std::size_t> callees;
    for (const std::size_t callee : level)
      callees.emplace(scope.space().canonical(*graph[callee].address), callee);
    const XrefSearch search(scope, {std::views::keys(callees) | std::ranges::to<std::vector>()});
    scope.for_each([&](const macho::Image& image) { return callers_in(image, search); },
                   [&](const std::vector<std::pair<Node, Address>>& callers) {
                     for (const auto& [caller, target] : callers)
                       graph.link({graph.add(caller), callees.at(target)});
                   });
    for (const std::vector<std::string>* faults : {&search.faults(), &scope.faults()})
      for (const std::string& fault : *faults)
        graph.note_fault(fault);
  }
  return graph.finish();
}

} // namespace uncache::disasm
