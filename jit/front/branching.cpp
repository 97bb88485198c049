#include "jit/front/branching.h"

#include "lib/machine/memory_port.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kFewestNodesForBranch = 100;

using Test = llvm::function_ref<bool(const pcode::Node&)>;

bool AllNodes(const pcode::Node& node, Test holds) {
  if (!holds(node) || (node.op == pcode::Op::kCall && !AllNodes(*node.callee->body, holds)))
    return false;
  return llvm::all_of(node.operands,
                      [&](const pcode::Node* each) { return AllNodes(*each, holds); });
}

bool InBothArms(const pcode::Node& conditional, Test holds) {
  return AllNodes(*conditional.operands[1], holds) && AllNodes(*conditional.operands[2], holds);
}

}  // namespace

bool OnlyComputes(const pcode::Node& conditional) {
  return InBothArms(conditional,
                    [](const pcode::Node& node) { return pcode::OnlyComputes(node.op); });
}

bool IsWorthBranching(const pcode::Node& conditional) {
  unsigned count = 0;
  return OnlyComputes(conditional) && !InBothArms(conditional, [&](const pcode::Node&) {
           return ++count < kFewestNodesForBranch;
         });
}

bool ChoosesAccess(const pcode::Node& conditional) {
  using pcode::Op;
  bool chooses = conditional.operands[0]->op == Op::kInNoLane;
  const auto keeps_registers = [&](const pcode::Node& node) {
    if (node.op == Op::kLoad || node.op == Op::kStore) {
      chooses |= static_cast<Space>(node.operands[0]->value) == Space::kScratch;
      return true;
    }
    return pcode::OnlyComputes(node.op) ||
           llvm::is_contained(
               {Op::kSgpr, Op::kVgpr, Op::kLane, Op::kPoll, Op::kUnsupported, Op::kMatmulBy},
               node.op);
  };
  return InBothArms(conditional, keeps_registers) && chooses;
}

}  // namespace wavejit::jit
