#include "jit/region/lane_loops.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

namespace wavejit::jit {
namespace {

constexpr const char* kFixedLoad = "fixed";

bool MayMove(const llvm::Instruction& instruction) {
  return instruction.hasMetadata(kFixedLoad) ||
         (!instruction.mayReadFromMemory() && llvm::isSafeToSpeculativelyExecute(&instruction));
}

// Takes what all lanes share out of a loop over them.
void HoistShared(const llvm::Loop& lanes) {
  llvm::BasicBlock* before = lanes.getLoopPreheader();
  for (llvm::BasicBlock* block : lanes.blocks()) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(*block)) {
      if (MayMove(each) && lanes.hasLoopInvariantOperands(&each)) {
        each.moveBefore(before->getTerminator()->getIterator());
      }
    }
  }
}

// Moves what a lane computes to the one block that uses it, unless that repeats. Much is used only
// if the wave runs out of fuel, and would take up host registers during the trips.
void SinkToUsers(const llvm::Loop& lanes) {
  const auto repeats = [&](const llvm::BasicBlock* block) {
    return llvm::any_of(lanes, [&](const llvm::Loop* trips) { return trips->contains(block); });
  };
  for (llvm::BasicBlock* block : llvm::reverse(lanes.blocks())) {
    if (repeats(block)) continue;
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::reverse(*block))) {
      if (each.use_empty() || !MayMove(each)) continue;
      llvm::BasicBlock* place = each.user_back()->getParent();
      const auto is_there = [&](const llvm::User* user) {
        return !llvm::isa<llvm::PHINode>(user) &&
               llvm::cast<llvm::Instruction>(user)->getParent() == place;
      };
      if (place != block && lanes.contains(place) && !repeats(place) &&
          llvm::all_of(each.users(), is_there)) {
        each.moveBefore(place->getFirstInsertionPt());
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
    SinkToUsers(*loop);
    if (loop->isInnermost()) MarkTripsIndependent(*loop);
  }
  passes.VectorizeTrips();
}

}  // namespace wavejit::jit
