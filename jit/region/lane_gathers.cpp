#include "jit/region/lane_gathers.h"

namespace wavejit::jit {

// No mapping reaches 2^63 bytes, so a distance that overflows leaves the group's range empty.
void LaneGathers::Add(llvm::CallInst* translation, const Bounds& bounds) {
  llvm::Value* address = translation->getArgOperand(0);
  const llvm::SCEV* exact = evolution_.getSCEV(address);
  if (!expander_.isSafeToExpand(exact)) exact = evolution_.getUnknown(address);
  const llvm::SCEV* offset = evolution_.getMinusSCEV(
      evolution_.getNoopOrZeroExtend(exact, ir_.getInt64Ty()), evolution_.getSCEV(bounds.address));
  for (Group& group : groups_) {
    const llvm::SCEV* apart = evolution_.getMinusSCEV(offset, group.offset);
    if (!evolution_.isLoopInvariant(apart, &loop_)) continue;
    llvm::Value* distance = expander_.expandCodeFor(apart, nullptr, ir_.GetInsertPoint());
    group.begin =
        ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, group.begin, ir_.CreateNeg(distance));
    group.end = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, group.end,
                                          ir_.CreateSub(bounds.starts, distance));
    group.members.push_back({translation, ir_.CreatePtrAdd(bounds.host, distance)});
    return;
  }
  groups_.push_back({offset, ir_.getInt64(0), bounds.starts, {{translation, bounds.host}}});
}

void LaneGathers::Locate() {
  for (Group& group : groups_) {
    group.places = group.members.size() == 1
                       ? group.end
                       : ir_.CreateSub(ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, group.begin,
                                                                 group.end),
                                       group.begin);
    for (Member& member : group.members) member.host = ir_.CreatePtrAdd(member.host, group.begin);
    // The expander gathers the terms that do not change, and adds them up before the loop.
    group.place = expander_.expandCodeFor(
        evolution_.getMinusSCEV(group.offset, evolution_.getSCEV(group.begin)), nullptr,
        group.members.front().translation);
  }
}

void LaneGathers::Check() {
  for (const Group& group : groups_) {
    llvm::CallInst* first = group.members.front().translation;
    llvm::IRBuilder<> ir(first);
    LeaveIf(ir, ir.CreateICmpUGE(group.place, group.places), first);
    for (const auto& [translation, host] : group.members) {
      ir.SetInsertPoint(translation);
      translation->replaceAllUsesWith(ir.CreatePtrAdd(host, group.place));
      translation->eraseFromParent();
    }
  }
}

}  // namespace wavejit::jit
