#include "jit/region/lane_plan.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

using Bounds = SerialPlan::Bounds;

constexpr uint64_t kMaxTrips = 1 << 30;  // More than any fuel allows.

class PlanLowering {
 public:
  PlanLowering(LaneFunction& lane, const Geometry& geometry, const LoopSeries& series,
               const llvm::Loop& loop, llvm::PredicatedScalarEvolution& assumed)
      : lane_(lane),
        series_(series),
        builder_(lane.function->getContext(), geometry),
        ir_(builder_.ir),
        assumed_(assumed),
        expander_(*assumed.getSE(), "", /*PreserveLCSSA=*/false),
        before_loop_(loop.getLoopPreheader()->getTerminator()),
        head_(loop.getHeader()),
        latch_(loop.getLoopLatch()),
        after_(loop.getExitBlock()) {}

  void Run() {
    // The analysis is needed for these, and does not survive a change of the flow.
    llvm::Value* trips = CountTrips();
    llvm::SmallVector<llvm::Value*> starts;
    for (const llvm::SCEV* start : series_.starts) {
      starts.push_back(start == nullptr ? nullptr
                                        : expander_.expandCodeFor(start, nullptr, before_loop_));
    }
    llvm::SmallVector<llvm::Value*> offsets;
    for (const auto& [translation, place] : llvm::zip(lane_.translations, series_.places)) {
      offsets.push_back(starts[place.reach] == nullptr
                            ? OffsetInBounds(translation.call, place.reach)
                            : EntryInTable(translation.call, place));
    }
    expander_.clear();

    LeaveIf(ir_, Argument(LaneFunction::kPlanning), before_loop_);
    ir_.CreateStore(trips, Cell(ir_.getInt32Ty(), offsetof(SerialPlan, trips)));
    for (const auto& [index, start] : llvm::enumerate(starts)) {
      if (start != nullptr) ir_.CreateStore(ir_.CreateZExt(start, ir_.getInt64Ty()), Start(index));
    }
    llvm::Value* trip = FollowPlannedTrips();
    for (auto [translation, place, offset] :
         llvm::zip(lane_.translations, series_.places, offsets)) {
      llvm::CallInst* call = translation.call;
      call->replaceAllUsesWith(starts[place.reach] == nullptr ? Check(call, place.reach, offset)
                                                              : Walk(call, place, trip, offset));
      call->eraseFromParent();
    }
    StoreResults();
  }

 private:
  llvm::Value* Argument(LaneFunction::Argument which) { return lane_.function->getArg(which); }
  llvm::Value* Member(size_t offset) { return builder_.At(Argument(LaneFunction::kPlan), offset); }
  llvm::Value* Cell(llvm::Type* type, size_t row) {
    return ir_.CreateGEP(type, Member(row), Argument(LaneFunction::kLane));
  }
  llvm::Value* Start(size_t index) {
    return Cell(ir_.getInt64Ty(),
                offsetof(SerialPlan, starts) + index * sizeof(SerialPlan::starts[0]));
  }
  llvm::Value* LoadBound(llvm::Type* type, size_t index, size_t member) {
    ir_.SetInsertPoint(before_loop_);
    return ir_.CreateLoad(type,
                          Member(offsetof(SerialPlan, bounds) + index * sizeof(Bounds) + member));
  }

  llvm::Value* CountTrips() {
    ir_.SetInsertPoint(before_loop_);
    llvm::Value* repeats = ir_.CreateZExtOrTrunc(
        expander_.expandCodeFor(series_.repeats, nullptr, before_loop_), ir_.getInt64Ty());
    repeats = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, repeats, ir_.getInt64(kMaxTrips));
    llvm::Value* trips = ir_.CreateAdd(ir_.CreateTrunc(repeats, ir_.getInt32Ty()), ir_.getInt32(1));
    llvm::Value* is_wrong =
        expander_.expandCodeForPredicate(&assumed_.getPredicate(), before_loop_);
    return ir_.CreateSelect(ir_.CreateAnd(ir_.CreateNot(is_wrong), lane_.has_bounds), trips,
                            ir_.getInt32(0));
  }

  // The expander gathers the terms that do not change, and adds them up before the loop.
  llvm::Value* OffsetInBounds(llvm::CallInst* call, size_t index) {
    llvm::Value* first = LoadBound(ir_.getInt64Ty(), index, offsetof(Bounds, address));
    ir_.SetInsertPoint(call);
    llvm::Value* address = ir_.CreateZExt(call->getArgOperand(0), ir_.getInt64Ty());
    llvm::ScalarEvolution& evolution = *assumed_.getSE();
    const llvm::SCEV* offset =
        evolution.getMinusSCEV(evolution.getSCEV(address), evolution.getSCEV(first));
    return expander_.isSafeToExpand(offset) ? expander_.expandCodeFor(offset, nullptr, call)
                                            : ir_.CreateSub(address, first);
  }

  llvm::Value* EntryInTable(llvm::CallInst* call, const LoopSeries::Place& place) {
    if (place.entry == nullptr) return ir_.getInt64(0);
    ir_.SetInsertPoint(call);
    return ir_.CreateZExt(expander_.expandCodeFor(place.entry, nullptr, call), ir_.getInt64Ty());
  }

  // Gives the number of the trip.
  llvm::Value* FollowPlannedTrips() {
    ir_.SetInsertPoint(before_loop_);
    llvm::Type* i32 = ir_.getInt32Ty();
    llvm::Value* trips = ir_.CreateZExt(ir_.CreateLoad(i32, Cell(i32, offsetof(SerialPlan, trips))),
                                        ir_.getInt64Ty());
    ir_.SetInsertPoint(head_, head_->begin());
    llvm::PHINode* trip = ir_.CreatePHI(ir_.getInt64Ty(), 2);
    latch_->getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(latch_);
    llvm::Value* next = ir_.CreateNUWAdd(trip, ir_.getInt64(1));
    ir_.CreateCondBr(ir_.CreateICmpEQ(next, trips), after_, head_);
    trip->addIncoming(ir_.getInt64(0), before_loop_->getParent());
    trip->addIncoming(next, latch_);
    return trip;
  }

  llvm::Value* Walk(llvm::CallInst* call, const LoopSeries::Place& place, llvm::Value* trip,
                    llvm::Value* entry) {
    llvm::Value* host = LoadBound(ir_.getPtrTy(), place.reach, offsetof(Bounds, host));
    llvm::Value* first = LoadBound(ir_.getInt64Ty(), place.reach, offsetof(Bounds, address));
    llvm::Value* start = ir_.CreateLoad(ir_.getInt64Ty(), Start(place.reach));
    host = ir_.CreateInBoundsPtrAdd(host, ir_.CreateSub(start, first));
    ir_.SetInsertPoint(call);
    llvm::Value* step = ir_.getInt64(series_.facts.reaches[place.reach].step);
    return builder_.At(
        ir_.CreateInBoundsPtrAdd(host, ir_.CreateNSWAdd(ir_.CreateNSWMul(trip, step), entry)),
        place.offset);
  }

  llvm::Value* Check(llvm::CallInst* call, size_t index, llvm::Value* offset) {
    llvm::Value* starts = LoadBound(ir_.getInt64Ty(), index, offsetof(Bounds, starts));
    llvm::Value* host = LoadBound(ir_.getPtrTy(), index, offsetof(Bounds, host));
    ir_.SetInsertPoint(call);
    LeaveIf(ir_, ir_.CreateICmpUGE(offset, starts), call);
    ir_.SetInsertPoint(call);
    return ir_.CreatePtrAdd(host, offset);
  }

  void StoreResults() {
    llvm::Instruction* end = after_->getTerminator();
    ir_.SetInsertPoint(end);
    llvm::Value* resumes = ir_.CreateIsNotNull(
        ir_.CreateLoad(ir_.getInt64Ty(), Member(offsetof(SerialPlan, unfinished))));
    llvm::Instruction* if_resumes = llvm::SplitBlockAndInsertIfThen(resumes, end, false);
    for (const auto& [row, result] : llvm::enumerate(lane_.results)) {
      ir_.SetInsertPoint(result.only_resumes ? if_resumes : end);
      ir_.CreateStore(
          result.keep->getArgOperand(0),
          Cell(ir_.getInt32Ty(), offsetof(SerialPlan, results) + row * sizeof(SerialPlan::Row)));
      result.keep->eraseFromParent();
    }
  }

  LaneFunction& lane_;
  const LoopSeries& series_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  llvm::PredicatedScalarEvolution& assumed_;
  llvm::SCEVExpander expander_;
  llvm::Instruction* before_loop_;
  llvm::BasicBlock* head_;
  llvm::BasicBlock* latch_;
  llvm::BasicBlock* after_;
};

}  // namespace

void LowerPlan(LaneFunction& lane, const Geometry& geometry, const LoopSeries& series,
               const llvm::Loop& loop, llvm::PredicatedScalarEvolution& assumed) {
  PlanLowering(lane, geometry, series, loop, assumed).Run();
}

}  // namespace wavejit::jit
