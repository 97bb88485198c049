#include "jit/front/flow_graph.h"

#include "jit/front/full_exec.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

void FindLiveness(FlowGraph& graph, bool observed) {
  const auto live_at = [&](const FlowGraph::Edge& edge) {
    return edge ? graph.nodes[*edge].live_in : Live::Everything();
  };
  for (FlowGraph::Node& node : graph.nodes) node.live_in = node.live_out = {};
  for (bool is_first = true, changed = true; std::exchange(changed, false); is_first = false) {
    for (FlowGraph::Node& node : llvm::reverse(graph.nodes)) {
      Live live = node.may_stray ? Live::Everything() : Live();
      for (const auto& [edge, exit] : llvm::zip(node.exits, node.last().exits)) {
        if (exit.why != Stop::kEnd || observed) live |= live_at(edge);
      }
      if (node.last().FallsThrough()) live |= live_at(node.next);
      if (live == node.live_out && !is_first) continue;
      changed = true;
      node.live_out = live;
      for (const RegionInstruction& instruction : llvm::reverse(node.instructions)) {
        live.UndoExecChange(instruction.effects->exec);
        live.UndoAccesses(instruction);
      }
      node.live_in = live;
    }
  }
}

}  // namespace

llvm::SmallVector<unsigned, 2> FlowGraph::Node::Successors() const {
  llvm::SmallVector<unsigned, 2> successors;
  for (const Edge& edge : exits) {
    if (edge) successors.push_back(*edge);
  }
  if (next) successors.push_back(*next);
  return successors;
}

bool FlowGraph::IsClosed() const {
  return !nodes.empty() && llvm::all_of(nodes, [](const Node& node) {
    for (const auto& [exit, edge] : llvm::zip(node.last().exits, node.exits)) {
      if (exit.why < Stop::kEnd && !edge) return false;
    }
    return node.next || !node.last().FallsThrough();
  });
}

void FlowGraph::Analyze(bool starts_full, bool observed) {
  FindLiveness(*this, observed);
  FindFullExec(*this, starts_full);
  FindLiveness(*this, observed);
}

}  // namespace wavejit::jit
