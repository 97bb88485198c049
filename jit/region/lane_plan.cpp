#include "jit/region/lane_plan.h"

#include "jit/region/lane_gathers.h"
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
        gathers_(loop, *assumed.getSE(), expander_),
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
    llvm::SmallVector<llvm::Value*> entries;
    for (const auto& [translation, place] : llvm::zip(lane_.translations, series_.places)) {
      entries.push_back(EntryInTable(translation.call, place));
      if (starts[place.reach] == nullptr) gathers_.Add(translation.call, LoadBounds(place.reach));
    }
    gathers_.Locate();
    expander_.clear();

    LeaveIf(ir_, Argument(LaneFunction::kPlanning), before_loop_);
    ir_.CreateStore(trips, Cell(ir_.getInt32Ty(), offsetof(SerialPlan, trips)));
    for (const auto& [index, start] : llvm::enumerate(starts)) {
      if (start != nullptr) ir_.CreateStore(ir_.CreateZExt(start, ir_.getInt64Ty()), Start(index));
    }
    llvm::Value* trip = FollowPlannedTrips();
    gathers_.Check();
    for (auto [translation, place, entry] :
         llvm::zip(lane_.translations, series_.places, entries)) {
      if (starts[place.reach] == nullptr) continue;
      translation.call->replaceAllUsesWith(Walk(translation.call, place, trip, entry));
      translation.call->eraseFromParent();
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
  LaneGathers::Bounds LoadBounds(size_t index) {
    ir_.SetInsertPoint(before_loop_);
    const auto load = [&](llvm::Type* type, size_t member) {
      return ir_.CreateLoad(type,
                            Member(offsetof(SerialPlan, bounds) + index * sizeof(Bounds) + member));
    };
    return {load(ir_.getInt64Ty(), offsetof(Bounds, address)),
            load(ir_.getInt64Ty(), offsetof(Bounds, starts)),
            load(ir_.getPtrTy(), offsetof(Bounds, host))};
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
    const LaneGathers::Bounds bounds = LoadBounds(place.reach);
    llvm::Value* start = ir_.CreateLoad(ir_.getInt64Ty(), Start(place.reach));
    llvm::Value* host = ir_.CreateInBoundsPtrAdd(bounds.host, ir_.CreateSub(start, bounds.address));
    ir_.SetInsertPoint(call);
    llvm::Value* step = ir_.getInt64(series_.facts.reaches[place.reach].step);
    return builder_.At(
        ir_.CreateInBoundsPtrAdd(host, ir_.CreateNSWAdd(ir_.CreateNSWMul(trip, step), entry)),
        place.offset);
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
  LaneGathers gathers_;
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
