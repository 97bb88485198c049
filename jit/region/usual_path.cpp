#include "jit/region/usual_path.h"

#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

namespace wavejit::jit {
namespace {

namespace match = llvm::PatternMatch;

bool IsNote(const llvm::Loop& loop, const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(kNotesTrips) &&
         llvm::all_of(call->args(), [&](const llvm::Value* each) {
           const auto* phi = llvm::dyn_cast<llvm::PHINode>(each);
           return loop.isLoopInvariant(each) ||
                  (phi != nullptr && phi->getParent() == loop.getHeader());
         });
}

llvm::SmallVector<llvm::BasicBlock*, 2> LikelySuccessors(const llvm::Loop& loop,
                                                         llvm::BasicBlock& block) {
  auto inside = llvm::to_vector<2>(llvm::successors(&block));
  llvm::erase_if(inside, [&](const llvm::BasicBlock* each) { return !loop.contains(each); });
  uint64_t first = 0;
  uint64_t second = 0;
  if (inside.size() == 2 && llvm::extractBranchWeights(*block.getTerminator(), first, second)) {
    return {inside[first > second ? 0 : 1]};
  }
  return inside;
}

// Counts the ways from each block to the next trip, up to two.
class WayCounter {
 public:
  explicit WayCounter(const llvm::Loop& loop) : loop_(loop) {}

  unsigned Into(llvm::BasicBlock* block) { return block == loop_.getHeader() ? 1 : From(block); }

  unsigned From(llvm::BasicBlock* block) {
    if (const auto [entry, is_new] = ways_.try_emplace(block); !is_new) return entry->second;
    const auto has_effect = [&](const llvm::Instruction& each) {
      return each.mayHaveSideEffects() && !IsNote(loop_, each);
    };
    if (!llvm::isa<llvm::BranchInst>(block->getTerminator()) || llvm::any_of(*block, has_effect)) {
      return 0;
    }
    unsigned ways = 0;
    for (llvm::BasicBlock* next : LikelySuccessors(loop_, *block)) ways += Into(next);
    return ways_[block] = std::min(ways, 2U);
  }

 private:
  const llvm::Loop& loop_;
  llvm::DenseMap<llvm::BasicBlock*, unsigned> ways_;
};

}  // namespace

std::optional<UsualPath> UsualPath::Find(llvm::Loop& loop) {
  WayCounter ways(loop);
  llvm::BasicBlock* block = loop.getHeader();
  if (ways.From(block) != 1) return std::nullopt;
  UsualPath path(loop);
  while (path.steps_.empty() || block != loop.getHeader()) {
    const auto likely = LikelySuccessors(loop, *block);
    llvm::BasicBlock* next = ways.Into(likely.front()) != 0 ? likely.front() : likely.back();
    const auto& branch = llvm::cast<llvm::BranchInst>(*block->getTerminator());
    llvm::Value* condition = branch.isConditional() ? branch.getCondition() : nullptr;
    path.steps_.push_back({block, condition, next == branch.getSuccessor(0)});
    path.has_forks_ |= likely.size() == 2 && !loop.isLoopInvariant(condition);
    block = next;
  }
  for (const auto& [place, variable] : llvm::enumerate(block->phis())) {
    for (llvm::Use& use : variable.uses()) path.uses_.emplace_back(&use, place);
  }
  return path;
}

llvm::Value* UsualPath::Incoming(const llvm::PHINode& phi) const {
  const Step* step =
      llvm::find_if(steps_, [&](auto& each) { return each.block == phi.getParent(); });
  return phi.getIncomingValueForBlock(
      std::prev(step == steps_.begin() ? steps_.end() : step)->block);
}

llvm::Value* UsualPath::StepOf(const llvm::PHINode& variable) const {
  llvm::Value* step = nullptr;
  const auto sum = match::m_c_Add(match::m_Specific(&variable), match::m_Value(step));
  return match::match(Incoming(variable), sum) && loop_->isLoopInvariant(step) ? step : nullptr;
}

UsualPath::Values UsualPath::Pass(llvm::IRBuilder<>& ir, llvm::Value* count,
                                  llvm::function_ref<llvm::Value*(llvm::PHINode&)> other) const {
  for (const Step& step : steps_) {
    for (const llvm::Instruction& each : *step.block) {
      if (!IsNote(*loop_, each)) continue;
      auto* note = llvm::cast<llvm::CallInst>(ir.Insert(each.clone()));
      note->setArgOperand(note->arg_size() - 1, count);
    }
  }
  Values after;
  for (llvm::PHINode& variable : head()->phis()) {
    llvm::Value* step = StepOf(variable);
    after.push_back(
        step == nullptr
            ? other(variable)
            : ir.CreateAdd(&variable,
                           ir.CreateMul(ir.CreateZExtOrTrunc(count, step->getType()), step)));
  }
  return after;
}

void UsualPath::Insert(llvm::IRBuilder<>& ir, llvm::BasicBlock* leap, const Values& after) const {
  for (const auto& [use, place] : uses_) use->set(after[place]);
  ir.CreateBr(head()->splitBasicBlock(head()->getFirstNonPHIIt(), "one_trip"));
  head()->getTerminator()->setSuccessor(0, leap);
}

}  // namespace wavejit::jit
