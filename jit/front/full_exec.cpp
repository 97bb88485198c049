#include "jit/front/full_exec.h"

#include <set>

#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

// Masks that together have every lane, by their first registers.
using Cover = ScalarSet;
using Covers = std::vector<Cover>;

constexpr size_t kMaxCovers = 12;

Cover ExecAlone() { return Cover().set(kExecRegister); }

bool Implies(const Covers& covers, const Cover& cover) {
  return llvm::any_of(covers, [&](const Cover& each) { return (each & ~cover).none(); });
}

void Add(Covers& covers, const Cover& cover) {
  if (Implies(covers, cover)) return;
  std::erase_if(covers, [&](const Cover& each) { return (cover & ~each).none(); });
  covers.push_back(cover);
  if (covers.size() > kMaxCovers) covers.erase(std::ranges::max_element(covers, {}, &Cover::count));
}

// Adds the covers that hold after the instruction if `cover` did before it.
void AddOutcomes(Covers& covers, Cover cover, llvm::ArrayRef<MaskLogic> logic) {
  uint64_t before = 0;
  for (const MaskLogic& mask : logic) {
    if (cover[mask.number]) before |= mask.before;
    cover.reset(mask.number);
  }
  if (before == 0) {
    Add(covers, cover);
    return;
  }
  for (unsigned subset = 1; subset < 1U << logic.size(); ++subset) {
    Cover outcome = cover;
    uint64_t after = 0;
    for (const auto& [i, mask] : llvm::enumerate(logic)) {
      if ((subset >> i & 1) != 0) outcome.set(mask.number), after |= mask.after;
    }
    if ((before & ~after) == 0) Add(covers, outcome);
  }
}

class CoverAnalysis {
 public:
  explicit CoverAnalysis(FlowGraph& graph) : graph_(graph), covers_(graph.nodes.size()) {}

  void Run(bool is_full_at_root) {
    Reach(0, is_full_at_root ? Covers{ExecAlone()} : Covers());
    while (!pending_.empty()) Visit(pending_.extract(pending_.begin()).value());
  }

 private:
  // A node's covers only ever weaken, so this ends.
  void Reach(unsigned index, Covers covers) {
    const Cover& live = graph_.nodes[index].live_in.scalars;
    const Cover masks = graph_.file.wave_size == 64 ? live & live >> 1 : live;
    std::erase_if(covers, [&](const Cover& each) { return (each & ~masks).any(); });
    const auto is_implied = [&](const Cover& each) { return Implies(covers, each); };
    if (const std::optional<Covers>& known = covers_[index]) {
      if (llvm::all_of(*known, is_implied)) return;
      Covers common;
      for (const Cover& each : llvm::concat<const Cover>(*known, covers)) {
        if (is_implied(each) && Implies(*known, each)) Add(common, each);
      }
      covers = std::move(common);
    }
    covers_[index] = std::move(covers);
    pending_.insert(index);
  }

  void Visit(unsigned index) {
    FlowGraph::Node& node = graph_.nodes[index];
    Covers covers = *covers_[index];
    for (RegionInstruction& instruction : node.instructions) {
      instruction.has_all_lanes = Implies(covers, ExecAlone());
      Step(covers, *instruction.effects);
    }
    for (const unsigned successor : node.Successors()) Reach(successor, covers);
  }

  void Step(Covers& covers, const Effects& effects) const {
    if (effects.indexes_scalars) covers.clear();
    if (effects.indexes_scalars || effects.scalar_writes.empty()) return;
    Cover written;
    for (const unsigned number : effects.scalar_writes)
      written.set(number - number % (graph_.file.wave_size / 32));
    Covers after;
    for (const MaskLogic& mask : effects.masks) {
      written.reset(mask.number);
      if (mask.number == kExecRegister && mask.after == UINT64_MAX) Add(after, ExecAlone());
    }
    for (const Cover& cover : covers) {
      if ((cover & written).none()) AddOutcomes(after, cover, effects.masks);
    }
    covers = std::move(after);
  }

  FlowGraph& graph_;
  std::vector<std::optional<Covers>> covers_;  // At each node that has been reached.
  std::set<unsigned> pending_;
};

}  // namespace

void FindFullExec(FlowGraph& graph, bool is_full_at_root) {
  if (!graph.nodes.empty()) CoverAnalysis(graph).Run(is_full_at_root);
}

}  // namespace wavejit::jit
