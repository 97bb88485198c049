#include "jit/region/shortcut_path.h"

#include "lib/machine/group_registers.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

// An instruction's cost counts each chunk, but kernels of one length should fare alike on all
// hosts.
constexpr unsigned kMaxCostForEachChunk = 7'000;
// It is one function, and code generation is superlinear.
constexpr unsigned kMaxShortcutCost = 32'000;
constexpr unsigned kMaxLiveVectors = 32;
constexpr unsigned kEdgeCost = 40;
constexpr unsigned kEdgesInBarrier = 5;
constexpr unsigned kMostDetours = 32;
// An access costs much less once its addresses turn out to be a progression.
constexpr unsigned kSlackForAccesses = 3;

// The scheduler reads or writes some of the last registers after each turn.
bool SuitsShortcut(const RegionGraph::Instruction& instruction) {
  const Effects& effects = instruction.effects;
  const auto is_writable = [](unsigned number) {
    return number <= kBarrierArrivalsRegister || number > kEndedWavesRegister;
  };
  return !instruction.is_called && !effects.faults && effects.mode &&
         llvm::all_of(effects.scalar_writes, is_writable) &&
         !llvm::is_contained(effects.scalar_reads, kEndedWavesRegister);
}

unsigned CostLimit(const Geometry& geometry) {
  return std::min(kMaxShortcutCost, kMaxCostForEachChunk * geometry.chunks());
}

bool EndsIn(const Node& node, Stop why) {
  return llvm::any_of(node.instructions.back().effects.exits,
                      [&](const Effects::Exit& exit) { return exit.why == why && exit.always; });
}

// Live registers are merged or stored where a node ends, and parked and reloaded at a barrier.
unsigned CostInShortcut(const RegionGraph& graph, const Node& node) {
  const size_t live = (node.live_out & graph.named).CountVectors();
  unsigned cost = std::min<size_t>(live, kMaxLiveVectors) * graph.geometry.chunks() + kEdgeCost;
  if (EndsInBarrier(node)) cost *= kEdgesInBarrier;
  for (const auto& instruction : node.instructions) cost += instruction.effects.cost;
  return cost;
}

RegionGraph::Edge NextOnPath(const RegionGraph& graph, const Node& node, bool branches = false) {
  for (const auto& [exit, edge] : llvm::zip(node.instructions.back().effects.exits, node.exits)) {
    if (exit.why == Stop::kContinue) {
      if (exit.always || branches) return edge;
    } else {
      const bool passes = EndsInBarrier(node) && edge && CarriesFewTo(graph, *edge);
      return passes ? edge : std::nullopt;
    }
  }
  return node.next;
}

uint32_t CountBarriers(const RegionGraph& graph, llvm::ArrayRef<unsigned> path) {
  return llvm::count_if(path, [&](unsigned index) { return EndsInBarrier(graph.nodes[index]); });
}

// The first place on the path to which its last node can go back, or else the path's end.
std::vector<unsigned>::iterator HeadOfLoop(const RegionGraph& graph, std::vector<unsigned>& path) {
  return std::ranges::find_first_of(path, graph.nodes[path.back()].Successors());
}

// For a path that has come round, the last of its branches that goes anywhere new.
RegionGraph::Edge WayOut(const RegionGraph& graph, llvm::ArrayRef<unsigned> path) {
  for (const unsigned index : llvm::reverse(path)) {
    for (const unsigned successor : graph.nodes[index].Successors()) {
      if (!llvm::is_contained(path, successor)) return successor;
    }
  }
  return std::nullopt;
}

struct Route {
  enum End : uint8_t { kEndOfWave, kObstacle, kTooLong, kUnsuitableLoop };

  std::vector<unsigned> path;
  End end;
};

// It takes the conditional branch of each node in `branching`.
Route Follow(const RegionGraph& graph, llvm::ArrayRef<unsigned> branching, unsigned limit) {
  std::vector<unsigned> path;
  unsigned cost = 0;
  for (RegionGraph::Edge at = graph.root; at && *at < graph.nodes.size();) {
    const Node& node = graph.nodes[*at];
    cost += CostInShortcut(graph, node);
    if (cost > limit) return {path, Route::kTooLong};
    if (!llvm::all_of(node.instructions, SuitsShortcut)) break;
    path.push_back(*at);
    if (EndsIn(node, Stop::kEnd)) return {path, Route::kEndOfWave};
    const auto head = HeadOfLoop(graph, path);
    if (head != path.end() && (!CarriesFewTo(graph, *head) ||
                               CountBarriers(graph, {&*head, path.data() + path.size()}) != 0)) {
      path.erase(head, path.end());
      return {path, Route::kUnsuitableLoop};
    }
    at = NextOnPath(graph, node, llvm::is_contained(branching, *at));
    if (at && llvm::is_contained(path, *at)) at = WayOut(graph, path);
  }
  return {path, Route::kObstacle};
}

// Few waves take a path that does nothing.
bool IsWhole(const RegionGraph& graph, const Route& route) {
  const auto stores = [](const RegionGraph::Instruction& each) {
    return each.effects.stores && each.effects.changes_global;
  };
  return route.end == Route::kEndOfWave && llvm::any_of(route.path, [&](unsigned index) {
           return llvm::any_of(graph.nodes[index].instructions, stores);
         });
}

bool IsMostlyAccesses(const RegionGraph& graph, const Route& route) {
  int64_t excess = 0;
  for (const unsigned index : route.path) {
    for (const RegionGraph::Instruction& each : graph.nodes[index].instructions) {
      excess += int64_t{each.effects.cost} * (each.effects.site ? 1 : -1);
    }
  }
  return excess > 0;
}

// The nodes after a route's last barrier whose branches leave it, the likeliest first.
std::vector<unsigned> Forks(const RegionGraph& graph, const Route& route) {
  std::vector<unsigned> forks;
  if (route.end == Route::kUnsuitableLoop) return forks;
  for (const unsigned index : route.path) {
    const Node& node = graph.nodes[index];
    if (EndsInBarrier(node)) forks.clear();
    if (node.exits.size() != 1 || !node.exits[0] || !node.next) continue;
    const Effects::Exit& exit = node.instructions.back().effects.exits[0];
    // Long code behind a scalar branch is mostly the kernel's main loop.
    const bool may_be_rare = route.end != Route::kTooLong || exit.if_any_lane;
    if (exit.why == Stop::kContinue && may_be_rare &&
        !llvm::is_contained(route.path, *node.exits[0])) {
      forks.push_back(index);
    }
  }
  if (route.end == Route::kObstacle) std::ranges::reverse(forks);
  return forks;
}

// Looks for a whole path that goes round a call, a trap or long code, which are often rare.
std::optional<Route> FindDetour(const RegionGraph& graph, const Route& route, unsigned limit,
                                std::vector<unsigned> branching, unsigned& tries) {
  for (const unsigned fork : Forks(graph, route)) {
    if (llvm::is_contained(branching, fork) || ++tries > kMostDetours) continue;
    branching.push_back(fork);
    Route other = Follow(graph, branching, limit);
    if (IsWhole(graph, other)) return other;
    if (auto further = FindDetour(graph, other, limit, branching, tries)) return further;
    branching.pop_back();
  }
  return std::nullopt;
}

}  // namespace

bool EndsInBarrier(const Node& node) { return EndsIn(node, Stop::kBarrier); }

bool CarriesFewTo(const RegionGraph& graph, unsigned index) {
  return CarriedTo(graph, index).CountVectors() <= kMaxLiveVectors;
}

std::vector<unsigned> FindShortcut(const RegionGraph& graph) {
  const unsigned limit = CostLimit(graph.geometry);
  Route route = Follow(graph, {}, limit);
  if (IsWhole(graph, route)) return route.path;
  if (route.end == Route::kTooLong) {
    const Route longer = Follow(graph, {}, kSlackForAccesses * limit);
    // If it is dropped, no path up to a barrier is lost.
    if (IsWhole(graph, longer) && IsMostlyAccesses(graph, longer) &&
        CountBarriers(graph, longer.path) == 0) {
      return longer.path;
    }
  }
  // A detour is a guess, so it may cost less to compile.
  unsigned tries = 0;
  if (auto detour = FindDetour(graph, route, limit / 2, {}, tries)) return detour->path;
  std::vector<unsigned>& path = route.path;
  if (route.end == Route::kEndOfWave) return path;
  const auto passes_barrier = [&](const Node& node) {
    return EndsInBarrier(node) && NextOnPath(graph, node);
  };
  while (!path.empty() && !passes_barrier(graph.nodes[path.back()])) path.pop_back();
  return path;
}

bool IsTooLongForShortcut(const Geometry& geometry, size_t ir_instructions) {
  return ir_instructions > size_t{2} * CostLimit(geometry);
}

std::vector<llvm::ArrayRef<unsigned>> LoopsInShortcut(const RegionGraph& graph) {
  const llvm::ArrayRef path = graph.shortcut;
  std::vector<llvm::ArrayRef<unsigned>> loops(path.size());
  for (size_t head = path.size(); head-- > 0;) {
    size_t end = head;
    for (size_t place = head; place < path.size(); ++place) {
      if (llvm::is_contained(graph.nodes[path[place]].Successors(), path[head])) end = place + 1;
    }
    for (size_t inner = head + 1; inner < end; ++inner) {
      end = std::max(end, inner + loops[inner].size());
    }
    loops[head] = path.slice(head, end - head);
  }
  return loops;
}

ShortcutNeeds NeedsOfShortcut(const RegionGraph& graph) {
  return {graph.shortcut_shape, CountBarriers(graph, graph.shortcut)};
}

}  // namespace wavejit::jit
