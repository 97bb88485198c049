#pragma once

#include "jit/compiler.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PassManager.h"

namespace wavejit::jit {

// The passes and analyses for a function that has scalar loops. They are named one by one, as
// LLVM's pass builder would link in every other pass and slow each process's start.
class LoopPasses {
 public:
  LoopPasses(llvm::Function& function, const Compiler& compiler);

  // Drops what the analyses found. Each of the passes below does so too.
  void Forget() { analyses_.clear(); }
  // Turns stack variables into SSA values.
  void PromoteVariables();
  // Removes dead and repeated code, then turns pairs of dwords into i64s; see join_halves.h.
  void JoinHalves();
  void Simplify();
  void SimplifyFlow();
  // Removes only the branches that are never taken.
  void PruneFlow();
  // Adds up the terms of each sum that do not change, and moves all such code before the loop.
  void HoistInvariants();
  // Takes out of the loop the variables that serve only the code after it.
  void ComputeFinalValues();
  // Gives whether a loop now makes several trips at once.
  bool VectorizeTrips();
  void VectorizeWithinTrips();
  void Unroll(unsigned count);

  llvm::SmallVector<llvm::Loop*, 4> loops();
  // Null unless the function has just one.
  llvm::Loop* loop();
  llvm::ScalarEvolution& evolution();

 private:
  template <typename Analysis>
  typename Analysis::Result* Find() {
    return &analyses_.getResult<Analysis>(function_);
  }
  // Gives loop() the form in which LLVM's utilities take it.
  llvm::Loop* ClosedLoop();

  llvm::Function& function_;
  llvm::FunctionAnalysisManager analyses_;
  llvm::ModuleAnalysisManager module_analyses_;
};

}  // namespace wavejit::jit
