#include <bit>
#include <climits>
#include <cmath>

#include "jit/passes/demands.h"
#include "jit/passes/passes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace wavejit::jit::ir {
namespace {

// A run keeps its values in memory at both ends, which a short one does not repay.
constexpr size_t kShortestRun = 14;
// So much work repays a test of whether a trip has any active lane.
constexpr size_t kShortestMaskedRun = 32;
constexpr unsigned kMostVectorsPerTest = 2;
constexpr size_t kLongestRun = 1500;
// A trip should give the host this much to start in each cycle.
constexpr double kWorkPerCycle = 1.5;
// So many results are worked on together: enough to hide latency, and few enough for registers.
constexpr unsigned kResultsAtOnce = 9;

bool ReachesRow(const Node& node) {
  return node.op == Op::kReadVector || node.op == Op::kWriteVector;
}

// Whether each lane's result follows from that lane alone.
bool IsLanewise(Node& node) {
  if (ReachesRow(node))
    return node[0]->Is(0) && (node.op == Op::kReadVector || node[1]->IsAllOnes());
  bool is_lanewise = Floats(node.op) && node.varies;
  ForEachWithin(node, [&](const Node& each) {
    is_lanewise &= each.op != Op::kBallot && each.op != Op::kPermute;
  });
  return is_lanewise;
}

// A node that no other of its run uses, and the vectors from outside that it follows from.
struct Result {
  const Node* node;
  llvm::BitVector inputs;
};

std::vector<Result> FindResults(llvm::ArrayRef<Node*> run) {
  llvm::DenseMap<const Node*, llvm::BitVector> inputs;
  llvm::DenseSet<const Node*> used;
  unsigned count = 0;
  for (Node* node : run) {
    llvm::BitVector all;
    ForEachUse(*node, [&](const Node* each) {
      if (!each->varies) return;
      used.insert(each);
      const auto [entry, is_new] = inputs.try_emplace(each);
      if (is_new) entry->second.resize(++count), entry->second.set(count - 1);
      all |= entry->second;
    });
    inputs[node] = std::move(all);
  }
  std::vector<Result> results;
  for (const Node* node : run) {
    if (!used.contains(node)) results.push_back({node, std::move(inputs[node])});
  }
  for (Result& result : results) result.inputs.resize(count);
  return results;
}

// Takes results that need few inputs between them. Of a tile's sums, that is a square: a tie goes
// to the one whose inputs have been shared least.
llvm::SmallVector<const Node*> TakeNeighbours(std::vector<Result>& left, unsigned count) {
  constexpr size_t kCandidates = 64;
  llvm::SmallVector<const Node*> taken;
  std::vector<unsigned> uses(left.front().inputs.size());
  const auto cost = [&](const Result& result) {
    std::pair<unsigned, unsigned> fresh_and_shared;
    for (const unsigned input : result.inputs.set_bits()) {
      fresh_and_shared.first += uses[input] == 0 ? 1 : 0;
      fresh_and_shared.second += uses[input];
    }
    return fresh_and_shared;
  };
  while (taken.size() < count && !left.empty()) {
    const auto end = left.begin() + std::min(left.size(), taken.empty() ? 1 : kCandidates);
    const auto best = std::ranges::min_element(left.begin(), end, {}, cost);
    for (const unsigned input : best->inputs.set_bits()) ++uses[input];
    taken.push_back(best->node);
    left.erase(best);
  }
  return taken;
}

// Holds lane-wise nodes back while others can go ahead of them.
class Gatherer {
 public:
  Gatherer(Block& block, unsigned chunks, const Demands* demands)
      : block_(block), chunks_(chunks), demands_(demands) {}

  void Run() {
    for (Node* node : std::exchange(block_.nodes, {})) {
      if (!IsLanewise(*node)) {
        MakeWayFor(*node);
      } else {
        if (held_.size() == kLongestRun) Release();
        held_.insert(node);
      }
      block_.nodes.push_back(node);
    }
    Release();
  }

 private:
  // A few nodes that it needs stay where they are, and the rest are still held.
  void MakeWayFor(Node& node) {
    if (held_.empty()) return;
    bool reaches_rows = false;
    ForEachWithin(
        node, [&](const Node& each) { reaches_rows |= ReachesRow(each) || each.op == Op::kCall; });
    llvm::SmallSetVector<Node*, 16> needed;
    const auto need = [&](Node* each) {
      if (held_.contains(each)) needed.insert(each);
    };
    ForEachUse(node, need);
    for (size_t i = 0; i < needed.size() && needed.size() < kShortestRun; ++i) {
      reaches_rows |= ReachesRow(*needed[i]);
      ForEachUse(*needed[i], need);
    }
    if (needed.size() >= kShortestRun ||
        (reaches_rows && llvm::any_of(held_, [](const Node* each) { return ReachesRow(*each); }))) {
      Release();
    }
    for (Node* each : needed) held_.erase(each);
  }

  // Moves what is held to the end, as a run, if that pays. Otherwise it stays in its places.
  void Release() {
    const llvm::DenseSet<Node*> held = std::exchange(held_, {});
    if (held.size() < kShortestRun) return;
    std::vector<Node*>& nodes = block_.nodes;
    auto first = nodes.end();
    for (size_t seen = 0; seen < held.size();) seen += held.count(*--first);
    std::vector<Node*> run;
    std::copy_if(first, nodes.end(), std::back_inserter(run),
                 [&](Node* each) { return held.contains(each); });
    const unsigned unroll = ChooseUnroll(run);
    if (unroll >= chunks_) return;
    nodes.erase(std::remove_if(first, nodes.end(), [&](Node* each) { return held.contains(each); }),
                nodes.end());
    const Node* busy = demands_ == nullptr ? nullptr : CommonestMask(run);
    const std::vector<Node*> maskable =
        busy == nullptr ? std::vector<Node*>() : TakeMaskable(run, *busy);
    if (maskable.empty()) {
      Append(std::move(run), unroll);
      return;
    }
    Append(run, run.size() < kShortestRun ? chunks_ : ChooseUnroll(run));
    Append(maskable, std::min(unroll, kMostVectorsPerTest));
    ir::Run& made = block_.runs.back();
    made.busy = busy;
    const Node* mask = demands_->MaskOf(*busy);
    llvm::copy_if(maskable, std::back_inserter(made.merges),
                  [&](const Node* each) { return !demands_->IsNeededOnlyIn(*each, mask); });
  }

  void Append(std::vector<Node*> run, unsigned unroll) {
    if (unroll < chunks_) {
      if (llvm::none_of(run, [](const Node* each) { return each->has_effect; }))
        OrderByResults(run, kResultsAtOnce / unroll);
      block_.runs.push_back(
          {static_cast<unsigned>(block_.nodes.size()), static_cast<unsigned>(run.size()), unroll});
    }
    llvm::append_range(block_.nodes, run);
  }

  // Of the bools that the run uses, and that spell a mask.
  const Node* CommonestMask(llvm::ArrayRef<Node*> run) const {
    llvm::MapVector<const Node*, unsigned> uses;
    for (const Node* node : run) {
      for (const Node* operand : node->operands) {
        if (demands_->MaskOf(*operand) != nullptr) ++uses[operand];
      }
    }
    return uses.empty() ? nullptr : llvm::max_element(uses, llvm::less_second())->first;
  }

  // Takes out the nodes that only the mask's lanes need, if they are most of the run.
  std::vector<Node*> TakeMaskable(std::vector<Node*>& run, const Node& busy) const {
    const Node* mask = demands_->MaskOf(busy);
    llvm::DenseSet<const Node*> everywhere = {&busy};
    for (Node* node : llvm::reverse(run)) {
      if (node->has_effect) return {};
      if (!demands_->IsNeededOnlyIn(*node, mask) && !demands_->MergesWithin(*node, mask))
        everywhere.insert(node);
      if (everywhere.contains(node))
        ForEachUse(*node, [&](const Node* each) { everywhere.insert(each); });
    }
    const auto is_maskable = [&](const Node* each) { return !everywhere.contains(each); };
    std::vector<Node*> maskable;
    llvm::copy_if(run, std::back_inserter(maskable), is_maskable);
    const bool uses_busy = llvm::any_of(
        maskable, [&](const Node* each) { return llvm::is_contained(each->operands, &busy); });
    if (!uses_busy || maskable.size() < std::max(kShortestMaskedRun, run.size() * 2 / 3)) return {};
    std::erase_if(run, is_maskable);
    return maskable;
  }

  static unsigned ChooseUnroll(llvm::ArrayRef<Node*> run) {
    llvm::DenseMap<const Node*, unsigned> ends;
    unsigned longest = 1;
    for (const Node* node : run) {
      unsigned start = 0;
      for (const Node* operand : node->operands) start = std::max(start, ends.lookup(operand));
      longest = std::max(longest, ends[node] = start + InfoOf(node->op).latency);
    }
    return std::bit_ceil(static_cast<unsigned>(std::ceil(kWorkPerCycle * longest / run.size())));
  }

  // Finishes a few results before it starts on the next. The sums of a tile then stay in registers.
  static void OrderByResults(std::vector<Node*>& run, unsigned at_once) {
    llvm::DenseMap<const Node*, unsigned> turns;
    for (const Node* node : run) turns[node] = UINT_MAX;
    std::vector<Result> left = FindResults(run);
    for (unsigned turn = 0; !left.empty(); ++turn) {
      for (const Node* result : TakeNeighbours(left, at_once)) turns[result] = turn;
    }
    for (Node* node : llvm::reverse(run)) {
      const unsigned turn = turns[node];
      ForEachUse(*node, [&](const Node* each) {
        if (const auto found = turns.find(each); found != turns.end())
          found->second = std::min(found->second, turn);
      });
    }
    std::ranges::sort(run, {}, [&](const Node* node) { return std::pair(turns[node], node->id); });
  }

  Block& block_;
  const unsigned chunks_;
  const Demands* demands_;  // Null if they are not known.
  llvm::DenseSet<Node*> held_;
};

}  // namespace

void FormRuns(Function& function, PassContext& context) {
  Demands demands(function);
  const bool knows_demands = demands.Run();
  for (Block* block : function.blocks)
    Gatherer(*block, context.chunks, knows_demands ? &demands : nullptr).Run();
}

}  // namespace wavejit::jit::ir
