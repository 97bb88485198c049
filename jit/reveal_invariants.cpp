#include "jit/reveal_invariants.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

namespace match = llvm::PatternMatch;

// A 16-bit write keeps the register's other half, which would chain each trip to the one before.
void RevealKeptBits(const llvm::Loop& loop) {
  for (llvm::PHINode& variable : loop.getHeader()->phis()) {
    llvm::Instruction* kept = nullptr;
    llvm::Value* written = nullptr;
    const llvm::APInt* mask = nullptr;
    const auto keeps =
        match::m_CombineAnd(match::m_And(match::m_Specific(&variable), match::m_APInt(mask)),
                            match::m_Instruction(kept));
    if (match::match(variable.getIncomingValueForBlock(loop.getLoopLatch()),
                     match::m_c_Or(keeps, match::m_Value(written))) &&
        llvm::MaskedValueIsZero(written, *mask, variable.getDataLayout())) {
      kept->setOperand(0, variable.getIncomingValueForBlock(loop.getLoopPreheader()));
    }
  }
}

void HoistInvariants(const llvm::Loop& loop) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      bool changed = false;
      loop.makeLoopInvariant(&instruction, changed);
    }
  }
}

// Scalar loads clear an address's low bits, which hides its series although they never change.
void RevealAlignedSeries(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& aligned : *block) {
      llvm::Value* address = nullptr;
      const llvm::APInt* mask = nullptr;
      if (!match::match(&aligned,
                        match::m_And(match::m_Value(address), match::m_NegatedPower2(mask)))) {
        continue;
      }
      const auto* series = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(address));
      llvm::SCEVExpander expander(evolution, "");
      if (series == nullptr || !expander.isSafeToExpand(series->getStart()) ||
          evolution.getMinTrailingZeros(series->getStepRecurrence(evolution)) <
              mask->countr_zero()) {
        continue;
      }
      llvm::Instruction* before_loop = loop.getLoopPreheader()->getTerminator();
      llvm::Value* low_bits =
          llvm::IRBuilder<>(before_loop)
              .CreateAnd(expander.expandCodeFor(series->getStart(), nullptr, before_loop), ~*mask);
      evolution.forgetValue(&aligned);
      aligned.replaceAllUsesWith(llvm::IRBuilder<>(&aligned).CreateSub(address, low_bits));
    }
  }
}

}  // namespace

void RevealInvariants(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  RevealKeptBits(loop);
  HoistInvariants(loop);
  RevealAlignedSeries(loop, evolution);
}

}  // namespace wavejit::jit
