#include "jit/region/loaded_bounds.h"

#include "llvm/ADT/SetVector.h"

namespace wavejit::jit {
namespace {

// The values from which the loop's last branch follows.
llvm::SetVector<llvm::Value*> SourcesOfExit(const llvm::Loop& loop) {
  llvm::SetVector<llvm::Value*> sources;
  sources.insert(llvm::cast<llvm::BranchInst>(loop.getLoopLatch()->getTerminator())->getOperand(0));
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!loop.isLoopInvariant(sources[i])) {
      sources.insert_range(llvm::cast<llvm::User>(sources[i])->operand_values());
    }
  }
  return sources;
}

}  // namespace

void HoistLoadedBounds(LaneFunction& lane, const Geometry& geometry, const llvm::Loop& loop) {
  Builder builder(lane.function->getContext(), geometry);
  llvm::IRBuilder<>& ir = builder.ir;
  WaveState state(builder, lane.function->getArg(LaneFunction::kWave));
  const llvm::SetVector<llvm::Value*> sources = SourcesOfExit(loop);
  ir.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  lane.has_bounds = ir.getTrue();
  for (LaneFunction::Translation& translation : lane.translations) {
    llvm::CallInst* call = translation.call;
    auto* load = call->hasOneUser() ? llvm::dyn_cast<llvm::LoadInst>(call->user_back()) : nullptr;
    if (!sources.contains(load) || !loop.isLoopInvariant(call->getArgOperand(0))) continue;
    // Inactive lanes are planned too, and may name any address.
    const auto [host, fits] = TranslateAlone(builder, state, translation, /*backed=*/true);
    load->setOperand(0, ir.CreateSelect(fits, host, state.wave()));
    load->moveBefore(ir.GetInsertPoint());
    lane.has_bounds = ir.CreateAnd(fits, lane.has_bounds);
    translation.reach.is_bound = true;
  }
}

}  // namespace wavejit::jit
