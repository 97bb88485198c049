#include "jit/loop_passes.h"

#include "jit/join_halves.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/LastRunTrackingAnalysis.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/Reassociate.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

namespace wavejit::jit {
namespace {

template <typename... Analyses>
void Register(llvm::FunctionAnalysisManager& manager) {
  (manager.registerPass([] { return Analyses(); }), ...);
}

template <typename... Passes>
void Run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  llvm::FunctionPassManager passes;
  (passes.addPass(Passes()), ...);
  analyses.clear();
  passes.run(function, analyses);
}

}  // namespace

LoopPasses::LoopPasses(llvm::Function& function, const Compiler& compiler) : function_(function) {
  Register<llvm::AssumptionAnalysis, llvm::BasicAA, llvm::BlockFrequencyAnalysis,
           llvm::BranchProbabilityAnalysis, llvm::DemandedBitsAnalysis, llvm::DominatorTreeAnalysis,
           llvm::LastRunTrackingAnalysis, llvm::LoopAccessAnalysis, llvm::LoopAnalysis,
           llvm::OptimizationRemarkEmitterAnalysis, llvm::PassInstrumentationAnalysis,
           llvm::PostDominatorTreeAnalysis, llvm::ScalarEvolutionAnalysis,
           llvm::ShouldRunExtraVectorPasses, llvm::TargetLibraryAnalysis>(analyses_);
  analyses_.registerPass([] {
    llvm::AAManager aliases;
    aliases.registerFunctionAnalysis<llvm::BasicAA>();
    return aliases;
  });
  analyses_.registerPass([&] { return compiler.HostCosts(); });
  analyses_.registerPass(
      [&] { return llvm::ModuleAnalysisManagerFunctionProxy(module_analyses_); });
}

void LoopPasses::PromoteVariables() { Run<llvm::PromotePass>(function_, analyses_); }

void LoopPasses::JoinHalves() {
  // Dead code goes first. An idiom's rare arm repeats what the idiom replaced, and would revive it.
  // With repeats merged, a carry names the sum itself.
  Run<llvm::ADCEPass, llvm::EarlyCSEPass>(function_, analyses_);
  jit::JoinHalves(function_);
}

void LoopPasses::Simplify() {
  Run<llvm::ADCEPass, llvm::InstCombinePass, llvm::EarlyCSEPass, llvm::ADCEPass>(function_,
                                                                                 analyses_);
}

void LoopPasses::SimplifyFlow() {
  Run<llvm::SimplifyCFGPass, llvm::LoopSimplifyPass>(function_, analyses_);
}

void LoopPasses::PruneFlow() {
  llvm::removeUnreachableBlocks(function_);
  analyses_.clear();
}

void LoopPasses::HoistInvariants() {
  const auto hoist = [&] {
    for (const llvm::Loop* each : loops()) {
      for (llvm::BasicBlock* block : each->blocks()) {
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
          bool changed = false;
          each->makeLoopInvariant(&instruction, changed);
        }
      }
    }
  };
  hoist();
  Run<llvm::ReassociatePass>(function_, analyses_);
  hoist();
  analyses_.clear();
}

// LLVM's own rewriting gives up on most expressions once a gather's check adds a second exit.
void LoopPasses::ComputeFinalValues() {
  const llvm::Loop* closed = ClosedLoop();
  llvm::BasicBlock* latch = closed->getLoopLatch();
  const llvm::SCEV* repeats = evolution().getExitCount(closed, latch);
  if (llvm::isa<llvm::SCEVCouldNotCompute>(repeats)) return;
  llvm::LoopToScevMapT last_trip = {{closed, repeats}};
  {
    llvm::SCEVExpander expander(evolution(), "");
    for (llvm::BasicBlock* exit : llvm::successors(latch)) {
      if (exit->getSinglePredecessor() != latch) continue;
      for (llvm::PHINode& result : exit->phis()) {
        if (!evolution().isSCEVable(result.getType())) continue;
        const llvm::SCEV* last = llvm::SCEVLoopAddRecRewriter::rewrite(
            evolution().getSCEV(result.getIncomingValue(0)), last_trip, evolution());
        if (!evolution().isLoopInvariant(last, closed) || !expander.isSafeToExpand(last)) continue;
        result.replaceAllUsesWith(
            expander.expandCodeFor(last, nullptr, exit->getFirstInsertionPt()));
      }
    }
  }
  analyses_.clear();
}

bool LoopPasses::VectorizeTrips() {
  // Rows are often short, and would then be left to the scalar remainder.
  const llvm::LoopVectorizeOptions options(/*InterleaveOnlyWhenForced=*/true, false);
  analyses_.clear();
  llvm::LoopVectorizePass(options).run(function_, analyses_);
  analyses_.clear();
  return llvm::any_of(loops(), [](const llvm::Loop* each) {
    return llvm::getBooleanLoopAttribute(each, "llvm.loop.isvectorized");
  });
}

void LoopPasses::VectorizeWithinTrips() { Run<llvm::SLPVectorizerPass>(function_, analyses_); }

void LoopPasses::Unroll(unsigned count) {
  llvm::UnrollLoop(ClosedLoop(), {.Count = count, .Runtime = true, .AllowExpensiveTripCount = true},
                   Find<llvm::LoopAnalysis>(), &evolution(), Find<llvm::DominatorTreeAnalysis>(),
                   Find<llvm::AssumptionAnalysis>(), Find<llvm::TargetIRAnalysis>(), nullptr,
                   /*PreserveLCSSA=*/true);
  analyses_.clear();
}

llvm::Loop* LoopPasses::ClosedLoop() {
  llvm::formLCSSA(*loop(), *Find<llvm::DominatorTreeAnalysis>(), Find<llvm::LoopAnalysis>(),
                  &evolution());
  return loop();
}

llvm::SmallVector<llvm::Loop*, 4> LoopPasses::loops() {
  return Find<llvm::LoopAnalysis>()->getLoopsInPreorder();
}

llvm::Loop* LoopPasses::loop() {
  const auto all = loops();
  return all.size() == 1 ? all.front() : nullptr;
}

llvm::ScalarEvolution& LoopPasses::evolution() { return *Find<llvm::ScalarEvolutionAnalysis>(); }

}  // namespace wavejit::jit
