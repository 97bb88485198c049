#include "jit/lower/branch.h"

#include "llvm/IR/MDBuilder.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kFewestNodesForBranch = 100;

// Adds the tree's nodes to `count`. False if any of them touches the wave's registers or memory.
bool CountPureNodes(const pcode::Node& node, unsigned& count) {
  ++count;
  if (node.op > Op::kRoundEven && node.op != Op::kMode) return false;
  if (node.op == Op::kCall && !CountPureNodes(*node.callee->body, count)) return false;
  return llvm::all_of(node.operands,
                      [&](const pcode::Node* operand) { return CountPureNodes(*operand, count); });
}

}  // namespace

bool IsWorthBranching(const pcode::Node& conditional) {
  unsigned count = 0;
  return CountPureNodes(*conditional.operands[1], count) &&
         CountPureNodes(*conditional.operands[2], count) && count >= kFewestNodesForBranch;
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
  join_ = builder_.NewBlock("join");
  for (llvm::BasicBlock* arm : arms_) llvm::BranchInst::Create(join_, arm);
  builder_.ir.SetInsertPoint(join_);
}

Value Branch::Merge(const Value& yes, const Value& no) {
  if (yes == no) return yes;
  if (yes.kind == Value::kArray) {
    std::vector<Value> elements(yes.type.length);
    for (size_t i = 0; i < elements.size(); ++i) elements[i] = Merge(yes[i], no[i]);
    return Value::Array(std::move(elements));
  }
  llvm::IRBuilder<>& ir = builder_.ir;
  const bool varies = yes.kind == Value::kVarying || no.kind == Value::kVarying;
  const auto parts_in = [&](llvm::BasicBlock* arm, const Value& value) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir);
    ir.SetInsertPoint(arm->getTerminator());
    return varies ? builder_.Chunks(value) : Value::Parts{builder_.Scalar(value)};
  };
  Value::Parts parts = parts_in(arms_[0], yes);
  const Value::Parts others = parts_in(arms_[1], no);
  for (size_t i = 0; i < parts.size(); ++i) {
    llvm::PHINode* merged = ir.CreatePHI(parts[i]->getType(), 2);
    merged->addIncoming(parts[i], arms_[0]);
    merged->addIncoming(others[i], arms_[1]);
    parts[i] = merged;
  }
  return varies ? builder_.Varying(yes.type, std::move(parts))
                : builder_.Uniform(yes.type, parts.front());
}

}  // namespace wavejit::jit
