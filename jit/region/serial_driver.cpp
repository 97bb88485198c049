#include "jit/region/serial_driver.h"

#include "jit/lower/branch.h"
#include "jit/region/serial_cost.h"
#include "lib/machine/services.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace wavejit::jit {
namespace {

using pcode::kU32;

class DriverLowering {
 public:
  DriverLowering(const LaneFunction& lane, const SerialLoop& facts, const Geometry& geometry,
                 llvm::Function& function)
      : lane_(lane),
        facts_(facts),
        builder_(function.getContext(), geometry),
        ir_(builder_.ir),
        state_(builder_, function.getArg(0)) {
    ir_.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "entry", &function));
    plan_ = builder_.StackBytes("plan", sizeof(SerialPlan));
    exec_ = state_.ReadMask(kExecRegister);
  }

  void Run() {
    DeclineUnless(builder_.Scalar(MayStart()));
    PlanEveryLane();
    DeclineUnless(Admit());
    RunActiveLanes();
    Commit();
    for (llvm::User* call : llvm::make_early_inc_range(lane_.function->users())) {
      llvm::InlineFunctionInfo unused;
      llvm::InlineFunction(*llvm::cast<llvm::CallInst>(call), unused);
    }
  }

 private:
  Value LoadFromPlan(Type type, size_t offset, llvm::Value* index = nullptr) {
    llvm::Value* address = builder_.At(plan_, offset);
    if (index != nullptr) address = ir_.CreateGEP(builder_.ContainerOf(type), address, index);
    return builder_.Uniform(type, ir_.CreateLoad(builder_.ContainerOf(type), address));
  }

  llvm::Value* Code(SerialEnd end) { return ir_.getInt8(static_cast<uint8_t>(end)); }

  void DeclineUnless(llvm::Value* fine) {
    llvm::BasicBlock* declined = builder_.NewBlock("declined");
    llvm::BasicBlock* go_on = builder_.NewBlock("go_on");
    ir_.CreateCondBr(fine, go_on, declined);
    ir_.SetInsertPoint(declined);
    ir_.CreateRet(Code(SerialEnd::kDeclined));
    ir_.SetInsertPoint(go_on);
  }

  Value MayStart() {
    Builder& b = builder_;
    Value may = b.Apply(Op::kNotEqual, exec_, 0);
    if (lane_.finished_mask) {
      const Value early = b.Apply(Op::kAnd, exec_, state_.ReadMask(*lane_.finished_mask));
      may = b.Apply(Op::kAnd, may, b.Apply(Op::kEqual, early, 0));
    }
    if (lane_.diverges) return may;
    return b.Apply(
        Op::kAnd, may,
        b.Apply(Op::kLessOrEqual, b.CountOrReverse(Op::kPopcount, exec_), MostLanes(facts_)));
  }

  // With the inactive lanes too, the loop can be vectorised.
  void PlanEveryLane() {
    llvm::BasicBlock* before = ir_.GetInsertBlock();
    llvm::BasicBlock* next_lane = builder_.NewBlock("plan_lane");
    llvm::BasicBlock* done = builder_.NewBlock("planned");
    ir_.CreateBr(next_lane);
    ir_.SetInsertPoint(next_lane);
    llvm::PHINode* lane = ir_.CreatePHI(ir_.getInt64Ty(), 2);
    CallLane(lane, /*planning=*/true);
    llvm::Value* next = ir_.CreateAdd(lane, ir_.getInt64(1));
    lane->addIncoming(ir_.getInt64(0), before);
    lane->addIncoming(next, next_lane);
    ir_.CreateCondBr(ir_.CreateICmpEQ(next, ir_.getInt64(builder_.geometry.wave_size)), done,
                     next_lane);
    ir_.SetInsertPoint(done);
  }

  void RunActiveLanes() {
    llvm::Value* lanes = builder_.Scalar(exec_);
    llvm::BasicBlock* before = ir_.GetInsertBlock();
    llvm::BasicBlock* next_lane = builder_.NewBlock("next_lane");
    ir_.CreateBr(next_lane);
    ir_.SetInsertPoint(next_lane);
    llvm::PHINode* left = ir_.CreatePHI(lanes->getType(), 2);
    llvm::Value* lane = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, ir_.getTrue());
    DeclineUnless(CallLane(ir_.CreateZExt(lane, ir_.getInt64Ty()), /*planning=*/false));
    llvm::Value* rest =
        ir_.CreateAnd(left, ir_.CreateSub(left, llvm::ConstantInt::get(left->getType(), 1)));
    left->addIncoming(lanes, before);
    left->addIncoming(rest, ir_.GetInsertBlock());
    llvm::BasicBlock* done = builder_.NewBlock("lanes_done");
    ir_.CreateCondBr(ir_.CreateIsNull(rest), done, next_lane);
    ir_.SetInsertPoint(done);
  }

  llvm::Value* CallLane(llvm::Value* lane, bool planning) {
    llvm::SmallVector<llvm::Value*> arguments = {state_.wave(), plan_, lane, ir_.getInt1(planning)};
    for (unsigned i = LaneFunction::kExec; i < LaneFunction::kArguments; ++i) {
      arguments.push_back(llvm::PoisonValue::get(lane_.function->getArg(i)->getType()));
    }
    return ir_.CreateCall(lane_.function, arguments);
  }

  llvm::Value* Admit() {
    llvm::Type* pointer = ir_.getPtrTy();
    return ir_.CreateCall(
        llvm::FunctionType::get(ir_.getInt1Ty(), {pointer, pointer, pointer, ir_.getInt64Ty()},
                                false),
        state_.Service(offsetof(Services, admit_serial)),
        {state_.wave(), builder_.ConstantCopy(facts_), plan_,
         builder_.Scalar(builder_.Resize(exec_, pcode::kU64))});
  }

  // A scalar register is as the last lane to finish left it.
  void CopyResults(bool only_resumes, llvm::Value* longest) {
    for (const auto& [row, result] : llvm::enumerate(lane_.results)) {
      if (result.only_resumes != only_resumes) continue;
      const size_t offset = offsetof(SerialPlan, results) + row * sizeof(SerialPlan::Row);
      const Value number = Value::U32(result.number);
      if (result.is_vector) {
        state_.WriteVector(number, {builder_.LoadRow(builder_.At(plan_, offset))}, exec_);
      } else {
        state_.WriteScalar(number, 0, LoadFromPlan(kU32, offset, longest));
      }
    }
  }

  void Commit() {
    Builder& b = builder_;
    llvm::Value* longest = b.Scalar(LoadFromPlan(kU32, offsetof(SerialPlan, longest_lane)));
    CopyResults(/*only_resumes=*/false, longest);
    const Value unfinished = LoadFromPlan(b.MaskType(), offsetof(SerialPlan, unfinished));
    if (lane_.diverges) state_.WriteMask(kExecRegister, unfinished);
    if (lane_.finished_mask) {
      state_.WriteMask(*lane_.finished_mask, b.Apply(Op::kOr, state_.ReadMask(*lane_.finished_mask),
                                                     b.Apply(Op::kXor, exec_, unfinished)));
    }
    state_.Burn(b.Apply(Op::kMultiply, LoadFromPlan(kU32, offsetof(SerialPlan, trips), longest),
                        facts_.instructions));
    Branch if_finished(b, b.Apply(Op::kEqual, unfinished, 0), /*likely=*/true);
    ir_.CreateRet(Code(SerialEnd::kFinished));
    if_finished.Otherwise();
    CopyResults(/*only_resumes=*/true, longest);
    ir_.CreateRet(Code(SerialEnd::kOutOfFuel));
  }

  const LaneFunction& lane_;
  const SerialLoop& facts_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  WaveState state_;
  llvm::Value* plan_;
  Value exec_;
};

}  // namespace

void LowerSerialDriver(const LaneFunction& lane, const SerialLoop& facts, const Geometry& geometry,
                       llvm::Function& function) {
  DriverLowering(lane, facts, geometry, function).Run();
}

}  // namespace wavejit::jit
