#include <map>

#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "jit/passes/roots.h"

namespace wavejit::jit::ir {
namespace {

// The vector to which the node applies a uniform operand, by `op` or its inverse.
const Node* MovedVector(const Node& node, Op op) {
  const bool applies = node.op == op || (op == Op::kAdd && node.op == Op::kSubtract);
  return applies && node.type != kBool && node[0]->varies && !node[1]->varies ? node[0] : nullptr;
}

void Split(Function& function, Op op) {
  // Known vectors that differ by a constant have one root: the first of them.
  std::map<std::pair<unsigned, LaneValues>, const Node*> patterns;
  const auto parent = [&](const Node& node) {
    if (node.op != Op::kLanes) return MovedVector(node, op);
    LaneValues pattern = {};
    for (unsigned lane = 0; lane < function.wave_size; ++lane) {
      pattern[lane] = Evaluate(op == Op::kAdd ? Op::kSubtract : op, node.width(), false,
                               node.InLane(lane), node.InLane(0), 0);
    }
    const auto [entry, is_new] = patterns.try_emplace({node.width(), pattern}, &node);
    return is_new ? nullptr : entry->second;
  };
  Roots roots(function, parent);
  if (!roots.has_phis()) return;

  std::vector<Node*> distances(function.nodes.size());  // From each node's root.
  Rewriter rewriter(function);
  Builder& ir = rewriter.ir;
  const auto distance_of = [&](const Node* old) {
    return distances[old->id] != nullptr ? distances[old->id] : ir.Constant(old->type, 0);
  };
  const auto note_distance = [&](const Node& old, const Node* root) {
    if (old.op == Op::kLanes) {
      distances[old.id] = ir.Binary(op == Op::kAdd ? Op::kSubtract : op,
                                    ir.Constant(old.type, old.InLane(0)), root->InLane(0));
    } else {
      distances[old.id] = ir.Binary(old.op, distance_of(old[0]), rewriter[old[1]]);
    }
  };
  rewriter.Run([&](const Node& old) -> Node* {
    const Node* root = roots.Of(&old);
    if (root == &old) return nullptr;
    if (old.op != Op::kPhi) {
      note_distance(old, root);
      return nullptr;
    }
    const Node like = {.op = Op::kPhi, .type = old.type, .immediate = old.immediate};
    distances[old.id] = rewriter.Phi(like, [&](size_t i) { return distance_of(old[i]); });
    return ir.Binary(op, rewriter[root], distances[old.id]);
  });
}

}  // namespace

void SplitInductions(Function& function, PassContext& /*context*/) {
  Split(function, Op::kAdd);
  Split(function, Op::kXor);  // Tiles in LDS take turns in this way.
}

}  // namespace wavejit::jit::ir
