#include "jit/region/graph.h"

#include <algorithm>
#include <map>
#include <set>

#include "jit/region/full_exec.h"
#include "jit/region/read_ahead_choice.h"
#include "jit/region/shared_values.h"
#include "jit/region/shortcut_path.h"
#include "llvm/IR/Module.h"

namespace wavejit::jit {
namespace {

using Instruction = RegionGraph::Instruction;
using Node = RegionGraph::Node;
using Place = std::pair<int64_t, uint32_t>;  // A PC and MODE.

// Code generation is superlinear, so its units are capped. Costs are in IR instructions.
constexpr unsigned kMaxNodeCost = 6'000;
constexpr unsigned kFunctionCost = 6'000;
constexpr unsigned kLoopFunctionCost = 18'000;
constexpr unsigned kMaxInlineCost = 900;
constexpr unsigned kCallCost = 16;

// Work on each lane is repeated for each chunk, and so is the traffic that a call adds.
bool IsTooLongToCopy(const Effects& effects, const Geometry& geometry) {
  return effects.cost > kMaxInlineCost * (effects.needs_wave ? 1 : geometry.chunks() / 2);
}

unsigned CostOf(const Instruction& instruction) {
  return instruction.is_called ? kCallCost : instruction.effects.cost;
}

bool FallsThrough(const Effects& effects) {
  return std::ranges::none_of(effects.exits, &Effects::Exit::always);
}

std::optional<Place> After(const Effects& effects, std::optional<uint64_t> pc) {
  if (!pc || !effects.mode) return std::nullopt;
  return Place(*pc, *effects.mode);
}

// Machine code spells a release as a wait for stores. One that lets some accesses stay outstanding
// covers a store if that many have followed it.
void MarkReleases(Node& node) {
  unsigned since_store = 0;  // Accesses, from the first store on.
  for (Instruction& instruction : node.instructions) {
    const Effects& effects = instruction.effects;
    if (effects.site && (since_store != 0 || effects.changes_global)) ++since_store;
    instruction.releases = llvm::any_of(effects.waits, [&](const Facts::Wait& wait) {
      return (wait.kinds & Facts::Wait::kVectorStores) != 0 &&
             (wait.count == 0 || wait.count < since_store);
    });
  }
}

class Explorer {
 public:
  Explorer(InstructionSet& set, const DeclaredRegisters& registers, const CodeReader& read)
      : set_(set), registers_(registers), read_(read) {
    context_.setDiscardValueNames(true);
  }

  void Explore(Place root, size_t max_instructions) {
    Reach(root, /*starts_node=*/true, /*is_entry=*/true);
    while (!pending_.empty() && found_.size() < max_instructions) {
      const Place place = pending_.back();
      pending_.pop_back();
      std::optional<Instruction> instruction = Decode(place);
      if (!instruction) continue;
      const Effects& effects = instruction->effects;
      const std::optional<Place> next = After(effects, instruction->placement.next_pc);
      for (const Effects::Exit& exit : effects.exits) {
        if (exit.why == Stop::kEnd) continue;
        // A wave that runs out of fuel in a loop comes back at its head.
        const bool loops = exit.pc && static_cast<int64_t>(*exit.pc) <= place.first;
        const std::optional<Place> target = After(effects, exit.pc);
        Reach(target, true, loops || exit.why != Stop::kContinue);
        if (loops && target) loop_heads_.insert(*target);
      }
      if (effects.IsCall()) Reach(next, true, true);
      if (FallsThrough(effects)) Reach(next, !effects.exits.empty(), false);
      found_.emplace(place, *std::move(instruction));
    }
  }

  void MakeNodes(Place root, RegionGraph& graph) {
    std::map<Place, std::vector<Instruction>> runs;
    for (const Place& start : starts_) {
      Place head = start;
      unsigned cost = 0;
      // Only a loop that is one node can have a serial form.
      const unsigned limit = loop_heads_.contains(start) ? kLoopFunctionCost : kMaxNodeCost;
      for (auto at = found_.find(start); at != found_.end();) {
        const Instruction& instruction = runs[head].emplace_back(std::move(at->second));
        const std::optional<Place> next = After(instruction.effects, instruction.placement.next_pc);
        if (!instruction.effects.exits.empty() || !next || starts_.contains(*next)) break;
        if ((cost += CostOf(instruction)) > limit) head = *next, cost = 0;
        at = found_.find(*next);
      }
    }
    std::map<Place, unsigned> indices;
    for (const auto& [place, run] : runs) indices.emplace(place, indices.size());
    const auto edge = [&](const std::optional<Place>& place) -> RegionGraph::Edge {
      const auto found = place ? indices.find(*place) : indices.end();
      return found == indices.end() ? std::nullopt : std::optional(found->second);
    };
    for (auto& [place, run] : runs) {
      Node& node = graph.nodes.emplace_back(Node{.instructions = std::move(run)});
      const Instruction& last = node.instructions.back();
      for (const Effects::Exit& exit : last.effects.exits) {
        node.exits.push_back(exit.why == Stop::kEnd ? std::nullopt
                                                    : edge(After(last.effects, exit.pc)));
      }
      node.falls_through = FallsThrough(last.effects);
      if (node.falls_through) node.next = edge(After(last.effects, last.placement.next_pc));
      node.is_entry = entries_.contains(place);
      MarkSharedValues(node);
      MarkReleases(node);
    }
    graph.root = edge(root).value_or(0);
  }

 private:
  void Reach(const std::optional<Place>& place, bool starts_node, bool is_entry) {
    if (!place) return;
    const bool is_new = seen_.insert(*place).second;
    if (is_new) pending_.push_back(*place);
    if (starts_node || !is_new) starts_.insert(*place);
    if (is_entry) entries_.insert(*place);
  }

  // Nothing for what tier 1 is to report.
  std::optional<Instruction> Decode(Place place) {
    const auto pc = static_cast<uint64_t>(place.first);
    const std::optional<Decoded> decoded = set_.decoder().Decode(read_(pc), pc);
    if (!decoded || decoded->halves.empty()) return std::nullopt;
    Instruction instruction = {decoded->halves,
                               {decoded->words, pc, pc + decoded->disassembly.size, place.second}};
    instruction.effects = FindEffects(scratch_, set_.geometry(), *decoded, instruction.placement);
    const Effects& effects = instruction.effects;
    instruction.is_called = IsTooLongToCopy(effects, set_.geometry()) || effects.indexed;
    const bool steers = !effects.exits.empty() || effects.mode != place.second;
    if (effects.unsupported || (steers && instruction.is_called)) return std::nullopt;
    if (!llvm::all_of(llvm::concat<const uint16_t>(effects.vector_reads, effects.vector_writes),
                      [&](unsigned number) { return registers_.HasVector(number); })) {
      return std::nullopt;
    }
    for (const pcode::Semantics* half : decoded->halves) {
      if (!half->definition->decl->approximate) continue;
      const std::vector<std::string>& names = set_.approximate();
      instruction.approximations.push_back(std::ranges::lower_bound(names, half->definition->name) -
                                           names.begin());
    }
    return instruction;
  }

  InstructionSet& set_;
  const DeclaredRegisters& registers_;
  const CodeReader& read_;
  llvm::LLVMContext context_;
  llvm::Module scratch_{"scratch", context_};
  std::vector<Place> pending_;
  std::set<Place> seen_;
  std::set<Place> starts_;
  std::set<Place> entries_;
  std::set<Place> loop_heads_;
  std::map<Place, Instruction> found_;
};

// Cuts the nodes into functions, outside loops where it can.
void Partition(RegionGraph& graph) {
  std::vector<Node>& nodes = graph.nodes;
  for (unsigned i = 0; i < nodes.size(); ++i) {
    for (const unsigned successor : nodes[i].Successors()) {
      ++nodes[successor].predecessors;
      if (successor <= i) nodes[successor].last_of_loop = i;
    }
  }
  unsigned cost = 0;
  unsigned loop_end = 0;
  for (unsigned i = 0; i < nodes.size(); ++i) {
    if (i == 0 || cost > (i <= loop_end ? kLoopFunctionCost : kFunctionCost))
      ++graph.functions, cost = 0;
    nodes[i].function = graph.functions - 1;
    loop_end = std::max(loop_end, nodes[i].last_of_loop.value_or(0));
    for (const Instruction& instruction : nodes[i].instructions) cost += CostOf(instruction);
  }
  for (const Node& node : nodes) {
    for (const unsigned successor : node.Successors()) {
      if (nodes[successor].function != node.function) nodes[successor].is_entry = true;
    }
  }
}

// A shortcut gives up if two accesses share a site. The start varies, to keep regions apart.
void NumberSites(RegionGraph& graph) {
  uint32_t next = 0;
  for (const Node& node : graph.nodes) next += node.instructions.size();
  for (Node& node : graph.nodes) {
    for (Instruction& instruction : node.instructions) {
      if (instruction.effects.site) instruction.effects.site = next++;
    }
  }
}

Live NamedRegisters(const RegionGraph& graph) {
  Live named;
  named.scalars.set() <<= kExecRegister;
  named.active.set(0);
  for (const Node& node : graph.nodes) {
    for (const Instruction& instruction : node.instructions) {
      const Effects& effects = instruction.effects;
      for (const unsigned number :
           llvm::concat<const uint16_t>(effects.scalar_reads, effects.scalar_writes)) {
        named.scalars.set(number);
      }
      for (const unsigned number :
           llvm::concat<const uint16_t>(effects.vector_reads, effects.vector_writes)) {
        named.active.set(number);
      }
    }
  }
  named.inactive = named.active;
  return named;
}

void FindLiveness(RegionGraph& graph, bool observed) {
  const auto live_at = [&](const RegionGraph::Edge& edge) {
    return edge ? graph.nodes[*edge].live_in : Live::Everything();
  };
  for (Node& node : graph.nodes) node.live_in = node.live_out = {};
  for (bool changed = true; changed;) {
    changed = false;
    for (Node& node : llvm::reverse(graph.nodes)) {
      Live live = Live::Always();
      for (const auto& [edge, exit] :
           llvm::zip(node.exits, node.instructions.back().effects.exits)) {
        if (exit.why != Stop::kEnd || observed) live |= live_at(edge);
      }
      if (node.falls_through) live |= live_at(node.next);
      if (live == node.live_out) continue;
      changed = true;
      node.live_out = live;
      for (const Instruction& instruction : llvm::reverse(node.instructions)) {
        live.UndoExecChange(instruction.effects.exec);
        live.UndoAccesses(instruction.effects);
      }
      node.live_in = live;
    }
  }
}

}  // namespace

bool RegionGraph::Node::ReadsAhead() const {
  return llvm::any_of(instructions,
                      [](const Instruction& each) { return each.effects.reads_ahead; });
}

bool RegionGraph::Node::Writes(Effects::Registers Effects::* file, unsigned number) const {
  return llvm::any_of(instructions, [&](const Instruction& each) {
    return llvm::is_contained(each.effects.*file, number);
  });
}

llvm::SmallVector<unsigned, 2> RegionGraph::Node::Successors() const {
  llvm::SmallVector<unsigned, 2> successors;
  for (const Edge& edge : exits) {
    if (edge) successors.push_back(*edge);
  }
  if (next) successors.push_back(*next);
  return successors;
}

RegionGraph ExploreRegion(InstructionSet& set, const DeclaredRegisters& registers,
                          const CodeReader& read, const RegionWaves& waves,
                          size_t max_instructions) {
  Explorer explorer(set, registers, read);
  explorer.Explore({0, waves.mode}, max_instructions);
  RegionGraph graph = {set.geometry(), registers};
  explorer.MakeNodes({0, waves.mode}, graph);
  FindLiveness(graph, waves.are_observed);
  FindFullExec(graph, waves.start_full);
  FindLiveness(graph, waves.are_observed);
  graph.named = NamedRegisters(graph);
  if (!waves.are_observed) graph.shortcut = FindShortcut(graph);
  // A wave may leave the shortcut by a branch, or before an access that is not as assumed.
  for (const unsigned index : graph.shortcut) {
    for (const Instruction& instruction : graph.nodes[index].instructions) {
      graph.nodes[index].is_entry |= instruction.effects.site.has_value();
    }
    for (const RegionGraph::Edge& edge : graph.nodes[index].exits) {
      if (edge) graph.nodes[*edge].is_entry = true;
    }
    const RegionGraph::Edge next = graph.nodes[index].next;
    if (next && !llvm::is_contained(graph.shortcut, *next)) graph.nodes[*next].is_entry = true;
  }
  for (const llvm::ArrayRef<unsigned> loop : LoopsInShortcut(graph)) {
    if (!loop.empty()) graph.nodes[loop.front()].is_entry = true;
  }
  NumberSites(graph);
  ChooseReadAhead(graph);
  Partition(graph);
  return graph;
}

}  // namespace wavejit::jit
