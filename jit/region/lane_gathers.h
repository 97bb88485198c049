#pragma once

#include "jit/region/loop_series.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {

// The accesses of a serial loop that do not walk, and so are checked in each trip. Those that lie a
// fixed distance apart, as two arrays with one index do, share a check.
class LaneGathers {
 public:
  // As SerialPlan::Bounds, loaded before the loop.
  struct Bounds {
    llvm::Value* address;
    llvm::Value* starts;
    llvm::Value* host;
  };

  LaneGathers(const llvm::Loop& loop, llvm::ScalarEvolution& evolution,
              llvm::SCEVExpander& expander)
      : loop_(loop),
        evolution_(evolution),
        expander_(expander),
        ir_(loop.getLoopPreheader()->getTerminator()) {}

  // In the loop's order.
  void Add(llvm::CallInst* translation, const Bounds& bounds);
  // Computes the host's addresses. It is the last step that needs the analysis.
  void Locate();
  // Replaces the translations, and makes the function give false at an address out of bounds.
  void Check();

 private:
  struct Member {
    llvm::CallInst* translation;
    llvm::Value* host;  // For the group's offset 0.
  };
  // Offsets are those of the first member in its mapping. All are in bounds from `begin` to `end`.
  struct Group {
    const llvm::SCEV* offset;
    llvm::Value* begin;
    llvm::Value* end;
    llvm::SmallVector<Member, 2> members;
    llvm::Value* place = nullptr;  // The offset less `begin`.
    llvm::Value* places = nullptr;
  };

  const llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  llvm::SCEVExpander& expander_;
  llvm::IRBuilder<> ir_;  // Before the loop.
  std::vector<Group> groups_;
};

}  // namespace wavejit::jit
