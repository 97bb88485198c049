#include <bit>
#include <climits>
#include <cmath>

#include "jit/passes/passes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace wavejit::jit::ir {
namespace {

// A run keeps its values in memory at both ends, which a short one does not repay.
constexpr size_t kShortestRun = 14;
constexpr size_t kLongestRun = 1500;
// A trip should give the host this much to start in each cycle.
constexpr double kWorkPerCycle = 1.5;
// So many results are worked on together: enough to hide latency, and few enough for registers.
constexpr unsigned kResultsAtOnce = 8;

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

// Holds lane-wise nodes back while others can go ahead of them.
class Gatherer {
 public:
  Gatherer(Block& block, unsigned chunks) : block_(block), chunks_(chunks) {}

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
    if (llvm::none_of(run, [](const Node* each) { return each->has_effect; }))
      OrderByResults(run, kResultsAtOnce / unroll);
    block_.runs.push_back(
        {static_cast<unsigned>(nodes.size()), static_cast<unsigned>(run.size()), unroll});
    llvm::append_range(nodes, run);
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
    llvm::DenseSet<const Node*> used;
    for (Node* node : run) ForEachUse(*node, [&](const Node* each) { used.insert(each); });
    unsigned results = 0;
    for (const Node* node : run) turns[node] = used.contains(node) ? UINT_MAX : results++ / at_once;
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
  llvm::DenseSet<Node*> held_;
};

}  // namespace

void FormRuns(Function& function, PassContext& context) {
  for (Block* block : function.blocks) Gatherer(*block, context.chunks).Run();
}

}  // namespace wavejit::jit::ir
