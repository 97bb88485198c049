#include "jit/region/full_exec.h"

#include <algorithm>
#include <map>
#include <set>

#include "jit/region/mask_logic.h"
#include "llvm/IR/Module.h"

namespace wavejit::jit {
namespace {

using Cover = RegionGraph::Cover;
using Covers = std::vector<Cover>;
using Instruction = RegionGraph::Instruction;
using Node = RegionGraph::Node;

// A wave that enters the region is tested for each.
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

class Analysis {
 public:
  explicit Analysis(RegionGraph& graph) : graph_(graph), reached_(graph.nodes.size()) {
    context_.setDiscardValueNames(true);
  }

  void Run(bool is_full_at_root) {
    Reach(graph_.root, is_full_at_root ? Covers{ExecAlone()} : Covers());
    for (unsigned index = 0; index <= graph_.nodes.size(); ++index) {
      while (!pending_.empty()) Visit(pending_.extract(pending_.begin()).value());
      if (index < graph_.nodes.size() && !reached_[index]) Reach(index, {});
    }
  }

 private:
  // A node's covers only ever weaken, so this ends.
  void Reach(unsigned index, Covers covers) {
    Node& node = graph_.nodes[index];
    std::erase_if(covers, [&](const Cover& each) { return (each & ~LiveMasks(node)).any(); });
    const auto is_implied = [&](const Cover& each) { return Implies(covers, each); };
    if (reached_[index]) {
      if (llvm::all_of(node.covers, is_implied)) return;
      Covers common;
      for (const Cover& each : llvm::concat<const Cover>(node.covers, covers)) {
        if (is_implied(each) && Implies(node.covers, each)) Add(common, each);
      }
      covers = std::move(common);
    }
    node.covers = std::move(covers);
    reached_[index] = true;
    pending_.insert(index);
  }

  Cover LiveMasks(const Node& node) const {
    const Cover& live = node.live_in.scalars;
    return graph_.geometry.wave_size == 64 ? live & live >> 1 : live;
  }

  void Visit(unsigned index) {
    Node& node = graph_.nodes[index];
    Covers covers = node.covers;
    for (Instruction& instruction : node.instructions) {
      instruction.effects.has_all_lanes = Implies(covers, ExecAlone());
      Step(covers, instruction);
    }
    for (const unsigned successor : node.Successors()) Reach(successor, covers);
    // A function is expected to restore EXEC. The entry after the call tests that.
    const Instruction& last = node.instructions.back();
    if (last.effects.IsCall() && index + 1 < graph_.nodes.size() &&
        graph_.nodes[index + 1].start().pc == last.placement.next_pc) {
      Reach(index + 1, last.effects.has_all_lanes ? Covers{ExecAlone()} : Covers());
    }
  }

  Cover MasksOf(const Effects::Registers& registers) const {
    Cover masks;
    const unsigned size = graph_.geometry.wave_size / 32;
    for (const unsigned number : registers) masks.set(number - number % size);
    return masks;
  }

  void Step(Covers& covers, const Instruction& instruction) {
    const Effects& effects = instruction.effects;
    if (effects.indexed) covers.clear();
    if (effects.indexed || effects.scalar_writes.empty()) return;
    Cover written = MasksOf(effects.scalar_writes);
    const bool is_scalar = effects.vector_reads.empty() && effects.vector_writes.empty();
    const Cover touched = written | MasksOf(effects.scalar_reads);
    const auto is_touched = [&](const Cover& each) { return (each & touched).any(); };
    llvm::ArrayRef<MaskLogic> logic;
    if (written[kExecRegister] ||
        (is_scalar && !effects.site && llvm::any_of(covers, is_touched))) {
      logic = LogicOf(instruction);
    }
    Covers after;
    for (const MaskLogic& mask : logic) {
      written.reset(mask.number);
      if (mask.number == kExecRegister && mask.after == UINT64_MAX) Add(after, ExecAlone());
    }
    for (const Cover& cover : covers) {
      if ((cover & written).none()) AddOutcomes(after, cover, logic);
    }
    covers = std::move(after);
  }

  llvm::ArrayRef<MaskLogic> LogicOf(const Instruction& instruction) {
    const auto [entry, is_new] = logic_.try_emplace(&instruction);
    if (is_new) entry->second = FindMaskLogic(scratch_, graph_.geometry, instruction);
    return entry->second;
  }

  RegionGraph& graph_;
  llvm::LLVMContext context_;
  llvm::Module scratch_{"scratch", context_};
  std::map<const Instruction*, std::vector<MaskLogic>> logic_;
  std::vector<bool> reached_;
  std::set<unsigned> pending_;
};

}  // namespace

void FindFullExec(RegionGraph& graph, bool is_full_at_root) {
  if (!graph.nodes.empty()) Analysis(graph).Run(is_full_at_root);
}

}  // namespace wavejit::jit
