#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "jit/front/code_addresses.h"
#include "jit/front/flow_graph.h"
#include "jit/front/loops.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

// Calls past these leave the region.
constexpr size_t kMaxCalls = 128;
constexpr unsigned kMaxCallDepth = 6;

// Machine code spells a release as a wait for stores. One that lets some accesses stay outstanding
// covers a store if that many have followed it.
void MarkReleases(FlowGraph::Node& node) {
  unsigned since_store = 0;  // Accesses, from the first store on.
  for (RegionInstruction& instruction : node.instructions) {
    const Effects& effects = *instruction.effects;
    if (effects.reaches_memory && (since_store != 0 || effects.changes_global)) ++since_store;
    instruction.releases = llvm::any_of(effects.waits, [&](const Facts::Wait& wait) {
      return (wait.kinds & Facts::Wait::kVectorStores) != 0 &&
             (wait.count == 0 || wait.count < since_store);
    });
  }
}

class Explorer {
 public:
  Explorer(Decoder& decoder, const CodeReader& read, FlowGraph& graph)
      : decoder_(decoder), read_(read), graph_(graph), addresses_(graph.file) {}

  void Run(uint32_t mode, size_t max_instructions) {
    const Place root = {0, 0, mode};
    Reach(root, /*starts_node=*/true, {});
    while (!pending_.empty() && found_.size() < max_instructions) {
      auto [place, scalars] = std::move(pending_.back());
      pending_.pop_back();
      Visit(place, scalars);
    }
    if (found_.contains(root)) MakeNodes(root);
  }

 private:
  struct Place {
    auto operator<=>(const Place&) const = default;

    int64_t pc;
    unsigned call;  // That the wave is in. The first stands for none.
    uint32_t mode;
  };

  struct Call {
    unsigned caller = 0;
    uint64_t target = 0;
    uint64_t way_back = 0;
    unsigned depth = 0;
  };

  struct Found {
    RegionInstruction instruction;
    llvm::SmallVector<std::optional<Place>, 1> exits;
    std::optional<Place> next;
  };

  void Reach(const std::optional<Place>& place, bool starts_node,
             const CodeAddresses::Scalars& scalars) {
    if (!place) return;
    const bool is_new = seen_.insert(*place).second;
    if (is_new) pending_.emplace_back(*place, scalars);
    if (starts_node || !is_new) starts_.insert(*place);
  }

  void Visit(const Place& place, CodeAddresses::Scalars& scalars) {
    std::optional<RegionInstruction> instruction = Decode(place);
    if (!instruction) return;
    const Effects& effects = *instruction->effects;
    const std::optional<uint64_t> computed = addresses_.Step(scalars, *instruction);
    Found& found = found_[place] = {*std::move(instruction)};
    for (const Effects::Exit& exit : effects.exits) {
      const bool goes_on = exit.why != Stop::kEnd && effects.mode;
      found.exits.push_back(goes_on ? Target(place, found.instruction, exit, computed)
                                    : std::nullopt);
      Reach(found.exits.back(), true, scalars);
    }
    if (!effects.FallsThrough() || !effects.mode) return;
    found.next = {static_cast<int64_t>(found.instruction.placement.next_pc), place.call,
                  *effects.mode};
    Reach(found.next, !effects.exits.empty(), scalars);
  }

  std::optional<Place> Target(const Place& from, const RegionInstruction& instruction,
                              const Effects::Exit& exit, std::optional<uint64_t> pc) {
    const Effects& effects = *instruction.effects;
    const Call within = calls_[from.call];
    if (exit.distance) pc = from.pc + *exit.distance;
    const auto in_call = [&](unsigned call) {
      return Place{static_cast<int64_t>(*pc), call, *effects.mode};
    };
    if (effects.IsCall()) {
      if (!pc || calls_.size() > kMaxCalls || within.depth == kMaxCallDepth) return std::nullopt;
      for (unsigned call = from.call; call != 0; call = calls_[call].caller) {
        if (calls_[call].target == *pc) return std::nullopt;
      }
      calls_.push_back({from.call, *pc, instruction.placement.next_pc, within.depth + 1});
      return in_call(calls_.size() - 1);
    }
    // A function that has saved its return address is taken to return to its caller.
    if (!exit.distance && from.call != 0 && pc.value_or(within.way_back) == within.way_back) {
      pc = within.way_back;
      return in_call(within.caller);
    }
    return pc ? std::optional(in_call(from.call)) : std::nullopt;
  }

  // Nothing for what tier 1 is to report.
  std::optional<RegionInstruction> Decode(const Place& place) {
    const auto pc = static_cast<uint64_t>(place.pc);
    const std::optional<Decoded> decoded = decoder_.Decode(read_(pc), pc);
    if (!decoded || decoded->halves.empty()) return std::nullopt;
    const Effects*& effects = effects_[{decoded->words, place.mode}];
    if (effects == nullptr)
      effects = &graph_.effects.emplace_back(FindEffects(graph_.file, *decoded, place.mode));
    RegionInstruction instruction = {
        decoded->halves, {decoded->words, pc, pc + decoded->disassembly.size, place.mode}, effects};
    instruction.is_called =
        effects->is_long || effects->indexes_scalars || effects->indexes_vectors;
    const bool steers = !effects->exits.empty() || effects->mode != place.mode;
    if (effects->unsupported || (steers && instruction.is_called) ||
        !llvm::all_of(llvm::concat<const uint16_t>(effects->vector_reads, effects->vector_writes),
                      [&](unsigned number) { return graph_.registers.HasVector(number); })) {
      return std::nullopt;
    }
    for (const pcode::Semantics* half : decoded->halves) {
      if (!half->definition->IsApproximate(place.mode)) continue;
      const std::vector<std::string>& names = decoder_.approximate();
      instruction.approximations.push_back(std::ranges::lower_bound(names, half->definition->name) -
                                           names.begin());
    }
    return instruction;
  }

  void MakeNodes(const Place& root) {
    std::map<Place, unsigned> indices;
    for (const Place& start : starts_) {
      if (found_.contains(start)) indices.emplace(start, indices.size());
    }
    const auto edge = [&](const std::optional<Place>& place) -> FlowGraph::Edge {
      const auto found = place ? indices.find(*place) : indices.end();
      return found == indices.end() ? std::nullopt : std::optional(found->second);
    };
    for (const auto& [start, index] : indices) {
      FlowGraph::Node& node = graph_.nodes.emplace_back();
      Found* last = &found_.at(start);
      for (;; last = &found_.at(*last->next)) {
        node.instructions.push_back(std::move(last->instruction));
        node.instructions.back().placement.count = node.instructions.size();
        if (!last->exits.empty() || !last->next || starts_.contains(*last->next) ||
            !found_.contains(*last->next))
          break;
      }
      for (const std::optional<Place>& exit : last->exits) node.exits.push_back(edge(exit));
      node.next = edge(last->next);
      MarkReleases(node);
    }
    OrderByLoops(graph_, indices.at(root));
  }

  Decoder& decoder_;
  const CodeReader& read_;
  FlowGraph& graph_;
  CodeAddresses addresses_;
  std::vector<Call> calls_ = {Call()};
  std::vector<std::pair<Place, CodeAddresses::Scalars>> pending_;
  std::set<Place> seen_;
  std::set<Place> starts_;
  std::map<Place, Found> found_;
  absl::flat_hash_map<std::pair<pcode::Words, uint32_t>, const Effects*> effects_;
};

}  // namespace

FlowGraph ExploreFlow(Decoder& decoder, const DeclaredRegisters& registers, const CodeReader& read,
                      uint32_t mode, size_t max_instructions) {
  FlowGraph graph = {decoder.registers(), registers};
  Explorer(decoder, read, graph).Run(mode, max_instructions);
  return graph;
}

}  // namespace wavejit::jit
