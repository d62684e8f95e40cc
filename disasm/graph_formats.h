#pragma once

#include "disasm/call_graph.h"

#include <string>

// A call graph for the programs that draw them, with a box around the functions of each image.
namespace uncache::disasm {

[[nodiscard]] std::string to_dot(const CallGraph& graph);
[[nodiscard]] std::string to_mermaid(const CallGraph& graph);

} // namespace uncache::disasm
