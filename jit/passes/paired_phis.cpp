#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::ir {
namespace {

// The operands of one joined phi show the next.
constexpr unsigned kMaxJoiningRounds = 4;

// For each of their halves, the pairs of two phis.
llvm::DenseMap<const Node*, const Node*> FindPairs(const Function& function) {
  const std::vector<bool> live = FindLive(function);
  llvm::DenseMap<const Node*, const Node*> pairs;
  for (const Node& node : function.nodes) {
    if (!live[node.id] || node.op != Op::kPair || node[0] == node[1]) continue;
    const auto is_free = [&](const Node* half) {
      return half->op == Op::kPhi && half->block == node[0]->block && !pairs.contains(half);
    };
    if (llvm::all_of(node.operands, is_free)) {
      for (const Node* half : node.operands) pairs[half] = &node;
    }
  }
  return pairs;
}

}  // namespace

void JoinPairedPhis(Function& function, PassContext& /*context*/) {
  for (unsigned round = 0; round < kMaxJoiningRounds; ++round) {
    const auto pairs = FindPairs(function);
    if (pairs.empty()) return;
    llvm::DenseMap<const Node*, Node*> wholes;
    Rewriter rewriter(function);
    rewriter.Run([&](const Node& old) -> Node* {
      const Node* pair = pairs.lookup(&old);
      if (pair == nullptr) return nullptr;
      const Node& low = *(*pair)[0];
      const Node& high = *(*pair)[1];
      Node*& whole = wholes[pair];
      if (whole == nullptr) {
        const Node like = {.op = Op::kPhi,
                           .type = kU64,
                           .immediate = low.immediate,
                           .varies = pair->varies,
                           .ones = pair->ones};
        whole = rewriter.Phi(
            like, [&](size_t i) { return rewriter.ir.Pair(rewriter[low[i]], rewriter[high[i]]); });
      }
      return &old == &low ? rewriter.ir.Low(whole) : rewriter.ir.High(whole);
    });
  }
}

}  // namespace wavejit::jit::ir
