#include <bit>

#include "jit/ir/properties.h"
#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "jit/passes/roots.h"

namespace wavejit::jit::ir {
namespace {

// A counter would gain one bit in each sweep, and a rotation of registers one phi.
constexpr unsigned kSweepsBeforeWidening = 3;
constexpr unsigned kMaxSweeps = 16;

// Starts from phis that are uniform and 0, and grants only what their operands show.
bool Refine(Function& function) {
  const std::vector<bool> live = FindLive(function);
  std::vector<std::tuple<Node*, bool, uint64_t>> before;
  for (Node& node : function.nodes) {
    if (live[node.id] && node.op == Op::kPhi)
      before.emplace_back(&node, std::exchange(node.varies, false), std::exchange(node.ones, 0));
  }
  bool changed = !before.empty();
  for (unsigned sweep = 0; changed && sweep < kMaxSweeps; ++sweep) {
    changed = sweep == 0;
    for (Node& node : function.nodes) {
      if (!live[node.id] || IsLeaf(node.op)) continue;
      for (const Node* operand :
           node.op == Op::kPhi ? llvm::ArrayRef(node.operands) : llvm::ArrayRef<Node*>()) {
        if ((sweep == 0 && operand->id > node.id) ||
            ((operand->ones & ~node.ones) == 0 && (node.varies || !operand->varies)))
          continue;
        changed = true;
        node.varies |= operand->varies;
        node.ones |= operand->ones;
        if (sweep >= kSweepsBeforeWidening) node.ones |= -node.ones;
      }
      DeriveProperties(node, function.wave_size);
    }
  }
  bool gains = false;
  for (const auto [phi, varied, ones] : before) {
    if (changed) phi->varies = varied;
    phi->ones = changed ? ones : phi->ones & ones;
    gains |= phi->varies != varied || phi->ones != ones;
  }
  return gains || changed;
}

}  // namespace

void SimplifyPhis(Function& function, PassContext& /*context*/) {
  // A mask that is the same again shows only once the phis inside it have gone.
  constexpr unsigned kMaxRounds = 3;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    Roots roots(function, [](const Node&) { return nullptr; });
    if (!(round == 0 && Refine(function)) && !roots.has_phis()) return;
    Rewriter rewriter(function);
    rewriter.Run([&](const Node& old) -> Node* {
      if (old.op != Op::kPhi) return nullptr;
      if (old.ones == 0) return rewriter.ir.Constant(old.type, 0);
      return roots.Of(&old) == &old ? nullptr : rewriter[roots.Of(&old)];
    });
  }
}

}  // namespace wavejit::jit::ir
