#include "jit/region/lone_loop_choice.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

constexpr size_t kMaxLoneInstructions = 256;

// A guess, which takes the nodes in the order of their PCs.
std::vector<bool> NodesThatUseIds(const RegionGraph& graph) {
  std::vector<bool> uses(graph.nodes.size());
  Live::Vectors from_ids;
  from_ids[0] = !graph.shortcut_shape.has_one_item;
  for (const auto& [index, node] : llvm::enumerate(graph.nodes)) {
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      const bool reads = llvm::any_of(instruction.effects.vector_reads,
                                      [&](unsigned number) { return from_ids[number]; });
      for (const unsigned number : instruction.effects.vector_writes) from_ids[number] = reads;
      if (reads) uses[index] = true;
    }
  }
  return uses;
}

bool RunsAlone(const RegionGraph::Instruction& instruction) {
  const Effects& effects = instruction.effects;
  // A fault's report reads these, and a lone loop stores nothing before a fault.
  const auto is_watched = [](unsigned number) { return Live::Always().scalars[number]; };
  const auto continues = [](const Effects::Exit& exit) { return exit.why == Stop::kContinue; };
  return !instruction.is_called && !effects.needs_wave &&
         (effects.exec == Effects::kKeeps || effects.exits.empty()) &&
         effects.mode == instruction.placement.mode &&
         llvm::none_of(effects.scalar_writes, is_watched) && llvm::all_of(effects.exits, continues);
}

bool RunsAlone(const Node& node) {
  return (node.next || !node.falls_through) && !llvm::is_contained(node.exits, std::nullopt) &&
         llvm::all_of(node.instructions, [](const auto& each) { return RunsAlone(each); });
}

}  // namespace

std::vector<LoneLoop> FindLoneLoops(const RegionGraph& graph) {
  const std::vector<bool> uses_ids = NodesThatUseIds(graph);
  const auto loop_from = [&](unsigned first) -> std::optional<LoneLoop> {
    if (!graph.nodes[first].last_of_loop) return std::nullopt;
    LoneLoop loop = {first, first};
    size_t instructions = 0;
    for (unsigned i = first; i <= loop.last; ++i) {
      const Node& node = graph.nodes[i];
      instructions += node.instructions.size();
      if (instructions > kMaxLoneInstructions || uses_ids[i] || !RunsAlone(node) ||
          node.function != graph.nodes[first].function) {
        return std::nullopt;
      }
      loop.last = std::max(loop.last, node.last_of_loop.value_or(0));
    }
    return loop;
  };
  std::vector<LoneLoop> loops;
  for (unsigned i = 0; i < graph.nodes.size(); ++i) {
    if (const std::optional<LoneLoop> loop = loop_from(i)) i = loops.emplace_back(*loop).last;
  }
  return loops;
}

}  // namespace wavejit::jit
