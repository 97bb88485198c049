#include "jit/region/straggler_tuning.h"

#include "jit/region/lane_function.h"
#include "jit/region/leap.h"

namespace wavejit::jit {
namespace {

// A lane's bit in the mask of those that have left is clear in each later trip. Compilers keep it
// so in the first too, and one test of that then serves the loop.
void RequireClearBits(const llvm::Loop& loop) {
  llvm::IRBuilder<> ir(loop.getHeader()->getContext());
  llvm::BasicBlock* before = loop.getLoopPreheader();
  llvm::Value* any_is_set = ir.getFalse();
  ir.SetInsertPoint(before->getTerminator());
  for (llvm::PHINode& bit : loop.getHeader()->phis()) {
    const auto is_cleared = [&](llvm::BasicBlock* from) {
      return from == before || bit.getIncomingValueForBlock(from) == ir.getFalse();
    };
    const auto is_in_loop = [&](llvm::User* user) { return !loop.isLoopInvariant(user); };
    if (!llvm::all_of(bit.blocks(), is_cleared) || llvm::none_of(bit.users(), is_in_loop)) continue;
    any_is_set = ir.CreateOr(bit.getIncomingValueForBlock(before), any_is_set);
    bit.replaceAllUsesWith(ir.getFalse());
  }
  if (any_is_set != ir.getFalse()) LeaveIf(ir, any_is_set, before->getTerminator());
}

}  // namespace

bool TuneStraggler(LoopPasses& passes, const Geometry& geometry) {
  passes.PruneFlow();
  if (passes.loop() == nullptr || passes.loop()->getLoopPreheader() == nullptr) return false;
  RequireClearBits(*passes.loop());
  const auto tidy = [&] {
    passes.Simplify();
    passes.HoistInvariants();
  };
  tidy();
  const auto path = passes.loop() == nullptr ? std::nullopt : UsualPath::Find(*passes.loop());
  if (!path) return false;
  if (AddVectorLeap(*path, passes, geometry)) {
    tidy();
    return true;
  }
  if (AddScalarLeap(*path, passes)) {
    passes.SimplifyFlow();
    tidy();
  }
  return false;
}

}  // namespace wavejit::jit
