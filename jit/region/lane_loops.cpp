#include "jit/region/lane_loops.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

namespace wavejit::jit {
namespace {

constexpr const char* kFixedLoad = "fixed";

// Takes what all lanes share out of a loop over them.
void HoistShared(const llvm::Loop& lanes) {
  llvm::BasicBlock* before = lanes.getLoopPreheader();
  for (llvm::BasicBlock* block : lanes.blocks()) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(*block)) {
      const bool may_move =
          each.hasMetadata(kFixedLoad) ||
          (!each.mayReadFromMemory() && llvm::isSafeToSpeculativelyExecute(&each));
      if (may_move && lanes.hasLoopInvariantOperands(&each)) {
        each.moveBefore(before->getTerminator()->getIterator());
      }
    }
  }
}

// LLVM cannot tell that a loaded bound lies outside the plan.
void MarkTripsIndependent(const llvm::Loop& loop) {
  llvm::LLVMContext& context = loop.getHeader()->getContext();
  llvm::MDNode* group = llvm::MDNode::getDistinct(context, {});
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& each : *block) {
      if (each.mayReadOrWriteMemory()) each.setMetadata(llvm::LLVMContext::MD_access_group, group);
    }
  }
  llvm::MDNode* hint = llvm::MDNode::get(
      context, {llvm::MDString::get(context, "llvm.loop.parallel_accesses"), group});
  loop.setLoopID(llvm::makePostTransformationMetadata(context, nullptr, {}, hint));
}

}  // namespace

void MarkFixedLoads(llvm::Function& lane, const llvm::Loop& loop) {
  for (llvm::Instruction& each : llvm::instructions(lane)) {
    if (llvm::isa<llvm::LoadInst>(each) && !loop.contains(&each)) {
      each.setMetadata(kFixedLoad, llvm::MDNode::get(lane.getContext(), {}));
    }
  }
}

void TuneLaneLoops(llvm::Function& driver, const Compiler& compiler) {
  LoopPasses passes(driver, compiler);
  passes.SimplifyFlow();
  for (const llvm::Loop* loop : passes.loops()) {
    if (!loop->isOutermost()) continue;
    HoistShared(*loop);
    if (loop->isInnermost()) MarkTripsIndependent(*loop);
  }
  passes.VectorizeTrips();
}

}  // namespace wavejit::jit
