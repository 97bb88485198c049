#include "jit/lower/hoister.h"

#include "llvm/Analysis/ValueTracking.h"

namespace wavejit::jit {
namespace {

bool DependsOnOperandsAlone(const llvm::Instruction& instruction) {
  if (instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load)) return true;
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
         (llvm::isa<llvm::CallInst>(instruction) ||
          llvm::isSafeToSpeculativelyExecute(&instruction));
}

bool IsConjunction(const llvm::Value* condition) {
  const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(condition);
  return logic != nullptr && logic->getOpcode() == llvm::Instruction::And;
}

}  // namespace

bool Hoister::Hoist(const Value& value) {
  return value.kind == Value::kKnown ||
         (value.kind == Value::kUniform && Lift(value.parts[0]) != kUnhoistable);
}

Hoister::Level Hoister::Lift(llvm::Value* value) {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || groups_.IsInPrologue(*instruction)) return kGroup;
  if (in_trip_.contains(value)) return kTrip;
  const bool is_in_guard = guard_ && instruction->getParent() == guard_->block;
  const bool may_move = is_in_guard || DependsOnOperandsAlone(*instruction);
  Level level = may_move && !unhoistable_.contains(value) ? kGroup : kUnhoistable;
  for (llvm::Value* operand : instruction->operand_values()) {
    if (level != kUnhoistable) level = std::max(level, Lift(operand));
  }
  if (level == kGroup) {
    instruction->moveBefore(groups_.end_of_prologue()->getIterator());
  } else if (level == kTrip) {
    in_trip_.insert(value);
    if (guard_ && !guard_->earlier.contains(instruction->getParent())) {
      instruction->moveBefore(place()->getIterator());
    }
  } else {
    unhoistable_.insert(value);
  }
  return level;
}

void Hoister::Assume(const Value& condition) {
  if (condition.Is(1) || tested_.contains(builder_.Scalar(condition))) return;
  llvm::Value* holds = builder_.Scalar(condition);
  if (!(guard_ ? guard_->conditions.insert(holds) : tested_.insert(holds).second)) return;
  // As separate branches, the parts are cheaper, and repeats of them are removed.
  if (IsConjunction(holds)) {
    for (llvm::Value* part : llvm::cast<llvm::User>(holds)->operand_values()) {
      Assume(builder_.Uniform(pcode::kBool, part));
    }
  } else if (!guard_) {
    groups_.Test(holds);
  }
}

void Hoister::BeginGuard() {
  llvm::IRBuilder<>& ir = builder_.ir;
  guard_.emplace(builder_.NewBlock("guard"));
  guard_->earlier.insert_range(llvm::make_pointer_range(*guard_->block->getParent()));
  llvm::BasicBlock* guarded = builder_.NewBlock("guarded");
  ir.CreateBr(guard_->block);
  llvm::BranchInst::Create(guarded, guard_->block);
  ir.SetInsertPoint(guarded);
}

void Hoister::EndGuard(llvm::BasicBlock* failed) {
  llvm::IRBuilder<>& ir = builder_.ir;
  const llvm::IRBuilderBase::InsertPointGuard restore(ir);
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::drop_end(*guard_->block))) {
    Lift(&each);
  }
  ir.SetInsertPoint(groups_.end_of_prologue());
  llvm::SmallVector<llvm::Value*> tests = {ir.getTrue()};
  for (llvm::Value* condition : guard_->conditions) {
    if (IsConjunction(condition)) continue;
    if (Lift(condition) == kGroup) {
      tests.front() = ir.CreateAnd(condition, tests.front());
    } else {
      tests.push_back(condition);
    }
  }
  llvm::BasicBlock* guarded = guard_->block->getSingleSuccessor();
  place()->eraseFromParent();
  ir.SetInsertPoint(guard_->block);
  for (llvm::Value* test : tests) {
    llvm::BasicBlock* passed = builder_.NewBlock("passed");
    builder_.BranchUnlikely(ir.CreateNot(test), failed, passed);
    ir.SetInsertPoint(passed);
  }
  ir.CreateBr(guarded);
  guard_.reset();
}

void Hoister::ForgetVariables() {
  unhoistable_.insert_range(in_trip_);
  in_trip_.clear();
}

}  // namespace wavejit::jit
