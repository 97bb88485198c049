#include "jit/region/leap.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace wavejit::jit {
namespace {

namespace match = llvm::PatternMatch;

// One counter is the trip's number. Without another, there is no test to save.
bool HasSecondCounter(const UsualPath& path) {
  const auto counts = [&](const llvm::PHINode& each) { return path.StepOf(each) != nullptr; };
  return llvm::count_if(path.head()->phis(), counts) > 1;
}

// Copies the path as a loop. A trip that leaves it is made again by the loop's own code.
class ScalarLeap {
 public:
  explicit ScalarLeap(const UsualPath& path) : path_(path), ir_(path.head()->getContext()) {}

  // Gives the test that ends the new loop at a count, which is still to be filled in.
  llvm::ICmpInst* Run() {
    llvm::BasicBlock* entry = NewBlock("may_leap");
    before_ = NewBlock("before_leap");
    head_ = NewBlock("leap");
    after_ = NewBlock("after_leap");
    llvm::BasicBlock* joined = NewBlock("leapt_or_not");
    ir_.SetInsertPoint(entry);
    ir_.CreateCondBr(MayLeap(), before_, joined);
    ir_.SetInsertPoint(before_);
    ir_.CreateBr(head_);

    ir_.SetInsertPoint(head_);
    llvm::PHINode* count = NewVariable(ir_.getInt64(0));
    for (llvm::PHINode& each : path_.head()->phis()) {
      copies_[&each] = path_.Incoming(each) == &each ? &each : NewVariable(&each);
    }
    llvm::Value* ends = ir_.CreateICmpEQ(count, ir_.getInt64(UINT32_MAX));
    GoOnIf(ends, /*wanted=*/false);
    for (const UsualPath::Step& step : path_.steps()) Follow(step);
    count->addIncoming(ir_.CreateAdd(count, ir_.getInt64(1)), ir_.GetInsertBlock());
    for (llvm::PHINode& each : path_.head()->phis()) {
      auto* copy = llvm::cast<llvm::PHINode>(CopyOf(&each));
      if (copy != &each) copy->addIncoming(CopyOf(path_.Incoming(each)), ir_.GetInsertBlock());
    }
    ir_.CreateBr(head_);

    ir_.SetInsertPoint(after_);
    UsualPath::Values after = path_.Pass(ir_, ir_.CreateTrunc(count, ir_.getInt32Ty()),
                                         [&](llvm::PHINode& each) { return CopyOf(&each); });
    ir_.CreateBr(joined);
    ir_.SetInsertPoint(joined);
    for (auto [variable, value] : llvm::zip(path_.head()->phis(), after)) {
      llvm::PHINode* either = ir_.CreatePHI(variable.getType(), 2);
      either->addIncoming(&variable, entry);
      either->addIncoming(std::exchange(value, either), after_);
    }
    path_.Insert(ir_, entry, after);
    return llvm::cast<llvm::ICmpInst>(ends);
  }

 private:
  llvm::BasicBlock* NewBlock(const char* name) {
    return llvm::BasicBlock::Create(ir_.getContext(), name, path_.head()->getParent());
  }

  llvm::PHINode* NewVariable(llvm::Value* first) {
    llvm::PHINode* variable = ir_.CreatePHI(first->getType(), 2);
    variable->addIncoming(first, before_);
    return variable;
  }

  llvm::Value* CopyOf(llvm::Value* value) const { return copies_.lookup_or(value, value); }
  bool IsFixed(const UsualPath::Step& step) const {
    return step.condition != nullptr && path_.loop().isLoopInvariant(step.condition);
  }

  llvm::Value* MayLeap() {
    llvm::Value* may = ir_.getTrue();
    for (const UsualPath::Step& step : path_.steps()) {
      if (!IsFixed(step)) continue;
      llvm::Value* condition = ir_.CreateFreeze(step.condition);
      may = ir_.CreateAnd(step.wanted ? condition : ir_.CreateNot(condition), may);
    }
    return may;
  }

  void GoOnIf(llvm::Value* condition, bool wanted) {
    llvm::BasicBlock* next = NewBlock("on_path");
    ir_.CreateCondBr(condition, wanted ? next : after_, wanted ? after_ : next);
    ir_.SetInsertPoint(next);
  }

  void Follow(const UsualPath::Step& step) {
    for (llvm::Instruction& each : *step.block) {
      llvm::Value* copy = nullptr;
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&each)) {
        copy = CopyOf(step.block == path_.head() ? phi : path_.Incoming(*phi));
      } else if (!each.getType()->isVoidTy()) {
        copy = ir_.Insert(each.clone());
        for (llvm::Use& use : llvm::cast<llvm::User>(copy)->operands()) use = CopyOf(use);
      }
      copies_[&each] = copy;
    }
    if (step.condition != nullptr && !IsFixed(step)) GoOnIf(CopyOf(step.condition), step.wanted);
  }

  const UsualPath& path_;
  llvm::IRBuilder<> ir_;
  llvm::BasicBlock* before_ = nullptr;
  llvm::BasicBlock* head_ = nullptr;
  llvm::BasicBlock* after_ = nullptr;
  llvm::DenseMap<llvm::Value*, llvm::Value*> copies_;
};

// At least this many trips pass the branch. LLVM cannot count a walk's check of its bounds, for it
// fears that the address may wrap.
const llvm::SCEV* TripsPassing(const llvm::Loop& loop, const llvm::BranchInst& branch,
                               llvm::ScalarEvolution& evolution) {
  llvm::Value* offset = nullptr;
  llvm::Value* limit = nullptr;
  const auto below =
      match::m_SpecificICmp(llvm::CmpInst::ICMP_ULT, match::m_Value(offset), match::m_Value(limit));
  if (branch.isConditional() && match::match(branch.getCondition(), below) &&
      loop.contains(branch.getSuccessor(0)) && loop.isLoopInvariant(limit)) {
    const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(offset));
    if (walk != nullptr && walk->getLoop() == &loop &&
        evolution.isKnownPositive(walk->getStepRecurrence(evolution)) && walk->isAffine()) {
      const llvm::SCEV* end = evolution.getUMaxExpr(evolution.getSCEV(limit), walk->getStart());
      return evolution.getUDivExpr(evolution.getMinusSCEV(end, walk->getStart()),
                                   walk->getStepRecurrence(evolution));
    }
  }
  return evolution.getExitCount(&loop, branch.getParent());
}

// Drops each exit that a known number of trips pass, and ends after the least of those.
void MergeCountedExits(const llvm::Loop& loop, llvm::ICmpInst& ends,
                       llvm::ScalarEvolution& evolution) {
  llvm::SCEVExpander expander(evolution, "", /*PreserveLCSSA=*/false);
  llvm::SmallVector<const llvm::SCEV*> counts;
  llvm::SmallVector<llvm::BranchInst*> counted;
  for (llvm::BasicBlock* block : llvm::drop_begin(loop.blocks())) {
    auto* branch = llvm::cast<llvm::BranchInst>(block->getTerminator());
    const llvm::SCEV* count = TripsPassing(loop, *branch, evolution);
    if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || !expander.isSafeToExpand(count)) continue;
    counts.push_back(evolution.getTruncateOrZeroExtend(count, ends.getOperand(0)->getType()));
    counted.push_back(branch);
  }
  if (counts.empty()) return;
  ends.setOperand(1, expander.expandCodeFor(evolution.getUMinExpr(counts), nullptr,
                                            loop.getLoopPreheader()->getTerminator()));
  for (llvm::BranchInst* branch : counted) {
    branch->setCondition(
        llvm::ConstantInt::getBool(ends.getContext(), loop.contains(branch->getSuccessor(0))));
  }
}

}  // namespace

bool AddScalarLeap(const UsualPath& path, LoopPasses& passes) {
  if (!HasSecondCounter(path)) return false;
  llvm::ICmpInst* ends = ScalarLeap(path).Run();
  passes.Forget();
  for (const llvm::Loop* loop : passes.loops()) {
    if (loop->getHeader() == ends->getParent()) MergeCountedExits(*loop, *ends, passes.evolution());
  }
  return true;
}

}  // namespace wavejit::jit
