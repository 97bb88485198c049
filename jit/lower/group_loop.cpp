#include "jit/lower/group_loop.h"

#include "jit/lower/branch.h"
#include "lib/machine/group_registers.h"
#include "lib/machine/services.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace wavejit::jit {
namespace {

// No workgroup starts after so many, since only the scheduler notices a cancelled launch.
constexpr int64_t kMostInstructions = 1 << 20;

}  // namespace

GroupLoop::GroupLoop(Builder& builder, WaveState& state, unsigned id_register)
    : builder_(builder),
      ir_(builder.ir),
      state_(state),
      id_register_(id_register),
      entry_(ir_.GetInsertBlock()),
      give_up_(builder.NewBlock("give_up")),
      prologue_{builder.NewBlock("prologue")},
      before_body_{entry_, prologue_.front()} {
  ir_.CreateBr(prologue_.front());
  ir_.SetInsertPoint(give_up_);
  ir_.CreateRet(ir_.getInt8(static_cast<uint8_t>(Stop::kContinue)));
  llvm::BasicBlock* body = builder.NewBlock("group");
  ir_.SetInsertPoint(prologue_.front());
  ir_.CreateBr(body);
  ir_.SetInsertPoint(body);
}

Value GroupLoop::ReadEachTime(unsigned number) {
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  ir_.SetInsertPoint(end_of_prologue());
  Value value = state_.WaveState::ReadScalar(Value::U32(number), 0);
  unshared_.insert(value.parts[0]);
  return value;
}

void GroupLoop::Test(llvm::Value* condition) {
  llvm::BasicBlock* last = prologue_.back();
  llvm::BasicBlock* test = last->splitBasicBlockBefore(last->getTerminator());
  prologue_.insert(prologue_.end() - 1, test);
  before_body_.insert(test);
  test->getTerminator()->eraseFromParent();
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  ir_.SetInsertPoint(test);
  builder_.BranchUnlikely(ir_.CreateNot(condition), give_up_, last);
}

void GroupLoop::Close(llvm::function_ref<void()> prepare_first_wave) {
  llvm::Value* later = state_.Member(offsetof(Wave, later_groups));
  llvm::Value* count = ir_.CreateLoad(ir_.getInt32Ty(), later);
  llvm::BasicBlock* again = builder_.NewBlock("next_group");
  llvm::BasicBlock* done = builder_.NewBlock("last_group");
  llvm::Value* is_late =
      ir_.CreateICmpSLT(state_.Burn(Value::U32(0)), ir_.getInt64(-kMostInstructions));
  ir_.CreateCondBr(ir_.CreateOr(ir_.CreateIsNull(count), is_late), done, again);

  ir_.SetInsertPoint(again);
  ir_.CreateStore(ir_.CreateSub(count, ir_.getInt32(1)), later);
  WaveState wave(builder_, state_.wave());
  if (id_register_ < kScalarRegisters) {
    const Value id = Value::U32(id_register_);
    wave.WriteScalar(id, 0, builder_.Apply(Op::kAdd, wave.ReadScalar(id, 0), 1));
  }
  for (unsigned i = 0; i < kGroupRegisters; ++i) {
    wave.WriteScalar(Value::U32(kFirstGroupRegister), i, Value::U32(0));
  }
  prepare_first_wave();
  llvm::Value* lds_bytes = ir_.CreateLoad(ir_.getInt32Ty(), wave.Member(offsetof(Wave, lds_bytes)));
  Branch if_no_lds(builder_, builder_.Uniform(pcode::kBool, ir_.CreateIsNull(lds_bytes)),
                   /*likely=*/true);
  if_no_lds.Otherwise();
  ir_.CreateCall(llvm::FunctionType::get(ir_.getVoidTy(), {ir_.getPtrTy()}, false),
                 wave.Service(offsetof(Services, clear_lds)), wave.wave());
  if_no_lds.Join();
  repeats_.push_back(ir_.GetInsertBlock());
  ir_.SetInsertPoint(done);
}

bool GroupLoop::IsShared(const llvm::Instruction& instruction) const {
  const auto is_unshared = [&](const llvm::Value* value) { return unshared_.contains(value); };
  return !is_unshared(&instruction) && llvm::none_of(instruction.operand_values(), is_unshared);
}

// The test of a load's bounds is shared if the load is, and stays before it.
void GroupLoop::Finish() {
  if (repeats_.empty()) return;
  entry_->getTerminator()->eraseFromParent();
  ir_.SetInsertPoint(entry_);
  for (llvm::BasicBlock* block : prologue_) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      if (!IsShared(instruction)) {
        unshared_.insert(&instruction);
      } else if (branch == nullptr) {
        instruction.moveBefore(*ir_.GetInsertBlock(), ir_.GetInsertBlock()->end());
      } else if (branch->isConditional()) {
        llvm::BasicBlock* passed = builder_.NewBlock("passed");
        builder_.BranchUnlikely(branch->getCondition(), give_up_, passed);
        ir_.SetInsertPoint(passed);
        llvm::ReplaceInstWithInst(branch, llvm::BranchInst::Create(branch->getSuccessor(1)));
      }
    }
  }
  ir_.CreateBr(prologue_.front());
  for (llvm::BasicBlock* block : repeats_) llvm::BranchInst::Create(prologue_.front(), block);
}

}  // namespace wavejit::jit
