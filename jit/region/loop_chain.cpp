#include "jit/region/loop_chain.h"

#include "lib/machine/stragglers.h"

namespace wavejit::jit {
namespace {

using Edge = RegionGraph::Edge;
using Node = RegionGraph::Node;

constexpr size_t kMaxChainInstructions = 128;

struct Ways {
  Edge with_lanes;
  Edge without_lanes;  // Only for a branch.
};

// Neither, unless the node goes on whatever the registers hold or tests only EXEC.
Ways WaysOn(const Node& node) {
  const std::vector<Effects::Exit>& exits = node.instructions.back().effects.exits;
  if (exits.empty()) return {node.next};
  if (exits.size() != 1 || exits[0].why != Stop::kContinue) return {};
  if (exits[0].always) return {node.exits[0]};
  if (!exits[0].if_any_lane || !node.next || !node.exits[0]) return {};
  return *exits[0].if_any_lane ? Ways{node.exits[0], node.next} : Ways{node.next, node.exits[0]};
}

// Also gives whether the skips nest, so that a lane cannot wake within one.
bool MarkSkipped(LoopChain& chain) {
  for (const auto& [from, link] : llvm::enumerate(chain.links)) {
    for (size_t i = from + 1; i < link.skips_to.value_or(0); ++i) {
      chain.links[i].may_be_skipped = true;
      if (chain.links[i].skips_to > link.skips_to) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<LoopChain> FindLoopChain(const RegionGraph& graph, unsigned head) {
  llvm::SmallVector<unsigned> order;
  size_t instructions = 0;
  for (Edge at = head; order.empty() || at != head; at = WaysOn(graph.nodes[*at]).with_lanes) {
    if (!at || order.size() == StragglerLoop::kMaxParts) return std::nullopt;
    order.push_back(*at);
    instructions += graph.nodes[*at].instructions.size();
  }
  const Edge after = WaysOn(graph.nodes[order.back()]).without_lanes;
  if (!after || llvm::is_contained(order, *after) || instructions > kMaxChainInstructions) {
    return std::nullopt;
  }
  LoopChain chain = {{}, *after};
  for (const auto& [place, index] : llvm::enumerate(order)) {
    const Node& node = graph.nodes[index];
    // Only the head is sure to run, and so to count among the approximations.
    const bool suits = llvm::all_of(node.instructions, [&](const RegionGraph::Instruction& each) {
      return each.IsLanewise() && (index == head || each.approximations.empty());
    });
    if (!suits) return std::nullopt;
    LoopChain::Link& link = chain.links.emplace_back(LoopChain::Link{&node});
    const Edge skip = WaysOn(node).without_lanes;
    if (!skip || index == order.back()) continue;
    const auto* target = std::find(order.begin() + place + 1, order.end(), *skip);
    if (target == order.end()) return std::nullopt;
    link.skips_to = target - order.begin();
  }
  return MarkSkipped(chain) ? std::optional(chain) : std::nullopt;
}

}  // namespace wavejit::jit
