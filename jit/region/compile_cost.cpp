#include "jit/region/compile_cost.h"

#include "absl/container/flat_hash_set.h"
#include "jit/region/loop_chain.h"
#include "jit/region/serial_loop.h"

namespace wavejit::jit {
namespace {

// Compile times, in that of one of a region's IR instructions. They are a least-squares fit over
// 40 kernels in both wave sizes, and are usually within a fifth.
constexpr double kBlock = 27;
constexpr double kInShortcut = 0.7;
constexpr double kSerialLoop = 1400;
constexpr double kStragglerLoop = 600;
constexpr double kPattern = 170;
constexpr double kInPattern = 2;
// What a wave loses in tier 1 for each IR instruction, and a guess at a loop's trips.
constexpr double kInTier1 = 5e-6;
constexpr double kTrips = 24;

double CostOfRegion(const RegionGraph& graph) {
  double cost = 0;
  for (const auto& [index, node] : llvm::enumerate(graph.nodes)) {
    const double copies = llvm::is_contained(graph.shortcut, index) ? 1 + kInShortcut : 1;
    if (MayRunSerially(node, index)) {
      cost += kSerialLoop;
    } else if (FindLoopChain(graph, index)) {
      cost += kStragglerLoop;
    }
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      if (instruction.is_called) continue;
      cost += copies * instruction.effects.cost + kBlock * (instruction.effects.blocks - 1);
    }
  }
  return cost;
}

// Without those that the region needs too.
double CostOfPatterns(const RegionGraph& graph) {
  double cost = 0;
  absl::flat_hash_set<decltype(Decoded::halves)> seen;
  for (const RegionGraph::Node& node : graph.nodes) {
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      if (instruction.is_called || !instruction.effects.has_effect) continue;
      if (seen.insert(instruction.halves).second) {
        cost += kPattern + kInPattern * instruction.effects.cost;
      }
    }
  }
  return cost;
}

double CostOfWaveInTier1(const RegionGraph& graph) {
  double cost = 0;
  bool loops = false;
  for (const auto& [index, node] : llvm::enumerate(graph.nodes)) {
    for (const RegionGraph::Edge& exit : node.exits) loops |= exit && *exit <= index;
    for (const auto& instruction : node.instructions) cost += kInTier1 * instruction.effects.cost;
  }
  return loops ? kTrips * cost : cost;
}

}  // namespace

bool IsQuickerThanPatterns(const RegionGraph& graph, double waves) {
  return CostOfRegion(graph) <= CostOfPatterns(graph) + waves * CostOfWaveInTier1(graph);
}

}  // namespace wavejit::jit
