#include "jit/x86/branch.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"

namespace wavejit::jit::x86 {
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

void ForEachLane(Builder& builder, const Value& mask, llvm::function_ref<void(llvm::Value*)> body) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Value* lanes = builder.Scalar(mask);
  llvm::BasicBlock* before = ir.GetInsertBlock();
  llvm::BasicBlock* next_lane = builder.NewBlock("next_lane");
  llvm::BasicBlock* done = builder.NewBlock("lanes_done");
  ir.CreateCondBr(ir.CreateIsNull(lanes), done, next_lane);

  ir.SetInsertPoint(next_lane);
  llvm::PHINode* left = ir.CreatePHI(lanes->getType(), 2);
  left->addIncoming(lanes, before);
  body(ir.CreateZExt(ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, ir.getTrue()),
                     ir.getInt64Ty()));
  llvm::Value* rest =
      ir.CreateAnd(left, ir.CreateSub(left, llvm::ConstantInt::get(left->getType(), 1)));
  left->addIncoming(rest, ir.GetInsertBlock());
  ir.CreateCondBr(ir.CreateIsNull(rest), done, next_lane);
  ir.SetInsertPoint(done);
}

void LeaveIf(Builder& builder, llvm::Value* condition, llvm::function_ref<void()> leave,
             bool is_rare) {
  llvm::BasicBlock* taken = builder.NewBlock("leave");
  llvm::BasicBlock* other = builder.NewBlock("go_on");
  if (is_rare) {
    builder.BranchUnlikely(condition, taken, other);
  } else {
    builder.ir.CreateCondBr(condition, taken, other);
  }
  builder.ir.SetInsertPoint(taken);
  leave();
  builder.ir.SetInsertPoint(other);
}

Branch::Branch(Builder& builder, const Value& condition, std::optional<bool> likely)
    : builder_(builder), arms_{builder.NewBlock("then"), builder.NewBlock("else")} {
  llvm::MDBuilder weights(builder.ir.getContext());
  builder.ir.CreateCondBr(builder.Scalar(condition), arms_[0], arms_[1],
                          !likely   ? nullptr
                          : *likely ? weights.createLikelyBranchWeights()
                                    : weights.createUnlikelyBranchWeights());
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
  Branch branch(builder_, condition, likely ? std::optional(true) : std::nullopt);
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

}  // namespace wavejit::jit::x86
