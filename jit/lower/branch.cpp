#include "jit/lower/branch.h"

#include "lib/machine/memory_port.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kFewestNodesForBranch = 100;

bool AllNodes(const pcode::Node& node, llvm::function_ref<bool(const pcode::Node&)> holds) {
  if (!holds(node) || (node.op == Op::kCall && !AllNodes(*node.callee->body, holds))) return false;
  return llvm::all_of(node.operands,
                      [&](const pcode::Node* each) { return AllNodes(*each, holds); });
}

bool InBothArms(const pcode::Node& conditional,
                llvm::function_ref<bool(const pcode::Node&)> holds) {
  return AllNodes(*conditional.operands[1], holds) && AllNodes(*conditional.operands[2], holds);
}

}  // namespace

void JoinArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms) {
  llvm::BasicBlock* join = builder.NewBlock("join");
  for (llvm::BasicBlock* arm : arms) llvm::BranchInst::Create(join, arm);
  builder.ir.SetInsertPoint(join);
}

Value MergeArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms,
                llvm::ArrayRef<Value> values) {
  const Value& first = values.front();
  if (llvm::all_equal(values)) return first;
  if (first.kind == Value::kArray) {
    std::vector<Value> elements(first.type.length);
    for (size_t i = 0; i < elements.size(); ++i) {
      elements[i] =
          MergeArms(builder, arms,
                    llvm::map_to_vector<4>(values, [&](const Value& each) { return each[i]; }));
    }
    return Value::Array(std::move(elements));
  }
  llvm::IRBuilder<>& ir = builder.ir;
  const bool varies =
      llvm::any_of(values, [](const Value& each) { return each.kind == Value::kVarying; });
  const auto parts_in = [&](llvm::BasicBlock* arm, const Value& value) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir);
    ir.SetInsertPoint(arm->getTerminator());
    return varies ? builder.Chunks(value) : Value::Parts{builder.Scalar(value)};
  };
  Value::Parts merged;
  for (const auto& [arm, value] : llvm::zip(arms, values)) {
    for (const auto& [i, part] : llvm::enumerate(parts_in(arm, value))) {
      if (i == merged.size()) merged.push_back(ir.CreatePHI(part->getType(), arms.size()));
      llvm::cast<llvm::PHINode>(merged[i])->addIncoming(part, arm);
    }
  }
  return varies ? builder.Varying(first.type, std::move(merged))
                : builder.Uniform(first.type, merged.front());
}

bool IsWorthBranching(const pcode::Node& conditional) {
  unsigned count = 0;
  const auto computes = [&](const pcode::Node& node) {
    ++count;
    return pcode::OnlyComputes(node.op);
  };
  return InBothArms(conditional, computes) &&
         (count >= kFewestNodesForBranch || conditional.operands[0]->op == Op::kInNoLane);
}

bool ChoosesAccess(const pcode::Node& conditional) {
  bool chooses = conditional.operands[0]->op == Op::kInNoLane;
  const auto keeps_registers = [&](const pcode::Node& node) {
    if (node.op == Op::kLoad || node.op == Op::kStore) {
      chooses |= static_cast<Space>(node.operands[0]->value) == Space::kScratch;
      return true;
    }
    return pcode::OnlyComputes(node.op) ||
           llvm::is_contained({Op::kSgpr, Op::kVgpr, Op::kLane, Op::kPoll, Op::kUnsupported},
                              node.op);
  };
  return InBothArms(conditional, keeps_registers) && chooses;
}

Branch::Branch(Builder& builder, const Value& condition, bool likely)
    : builder_(builder), arms_{builder.NewBlock("then"), builder.NewBlock("else")} {
  builder.ir.CreateCondBr(
      builder.Scalar(condition), arms_[0], arms_[1],
      likely ? llvm::MDBuilder(builder.ir.getContext()).createLikelyBranchWeights() : nullptr);
  builder.ir.SetInsertPoint(arms_[0]);
}

void Branch::Otherwise() {
  arms_[0] = builder_.ir.GetInsertBlock();
  builder_.ir.SetInsertPoint(arms_[1]);
}

void Branch::Join() {
  arms_[1] = builder_.ir.GetInsertBlock();
  JoinArms(builder_, arms_);
}

Value Branch::Merge(const Value& yes, const Value& no) {
  return MergeArms(builder_, arms_, {yes, no});
}

void Choice::If(const Value& condition, llvm::function_ref<Value()> arm, bool likely) {
  Branch branch(builder_, condition, likely);
  values_.push_back(arm());
  arms_.push_back(builder_.ir.GetInsertBlock());
  branch.Otherwise();
}

Value Choice::Otherwise(const Value& last) {
  if (arms_.empty()) return last;
  values_.push_back(last);
  arms_.push_back(builder_.ir.GetInsertBlock());
  JoinArms(builder_, arms_);
  return MergeArms(builder_, arms_, values_);
}

}  // namespace wavejit::jit
