#include "jit/join_halves.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace wavejit::jit {
namespace {

using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)

struct Halves {
  llvm::Value* low;
  llvm::Value* high;
};

llvm::Value* WholeOf(const Halves& halves) {
  llvm::Value* whole = nullptr;
  const bool splits = match(halves.low, m_Trunc(m_Value(whole))) &&
                      match(halves.high, m_Trunc(m_LShr(m_Specific(whole), m_SpecificInt(32))));
  return splits ? whole : nullptr;
}

bool IsPair(llvm::Value* value, Halves& halves) {
  return match(value, m_Or(m_ZExt(m_Value(halves.low)),
                           m_Shl(m_ZExt(m_Value(halves.high)), m_SpecificInt(32)))) &&
         halves.low->getType()->isIntegerTy(32) && halves.high->getType()->isIntegerTy(32);
}

// Packed operands are paired only to be split again, and are better left apart.
void UndoNeedlessPairs(llvm::Function& function) {
  llvm::SmallVector<llvm::WeakTrackingVH> unused;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    llvm::Value* whole = nullptr;
    if (!instruction.getType()->isIntegerTy(32) || !match(&instruction, m_Trunc(m_Value(whole)))) {
      continue;
    }
    llvm::Value* shifted = nullptr;
    const bool is_high = match(whole, m_LShr(m_Value(shifted), m_SpecificInt(32)));
    Halves halves = {};
    if (!IsPair(is_high ? shifted : whole, halves)) continue;
    instruction.replaceAllUsesWith(is_high ? halves.high : halves.low);
    unused.emplace_back(&instruction);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructions(unused);
}

bool AreLoopVariables(const Halves& halves) {
  const auto* low = llvm::dyn_cast<llvm::PHINode>(halves.low);
  const auto* high = llvm::dyn_cast<llvm::PHINode>(halves.high);
  return low != nullptr && high != nullptr && low->getParent() == high->getParent();
}

// The two terms, if the halves are a sum with its carry. Either high half may go with either low.
std::optional<std::array<Halves, 2>> TermsOf(const Halves& sum) {
  llvm::Value* zero = llvm::Constant::getNullValue(sum.low->getType());
  Halves a = {nullptr, zero};
  Halves b = {nullptr, zero};
  if (!match(sum.low, m_Add(m_Value(a.low), m_Value(b.low)))) return std::nullopt;
  const auto carry = m_ZExt(m_SpecificICmp(llvm::CmpInst::ICMP_ULT, m_Specific(sum.low),
                                           m_CombineOr(m_Specific(a.low), m_Specific(b.low))));
  if (match(sum.high, carry)) return std::array{a, b};
  llvm::Value* highs = nullptr;
  if (!match(sum.high, m_Add(m_Value(highs), carry))) return std::nullopt;
  // With one high half 0, the other may itself be a sum.
  if (TermsOf({a.low, highs}) || TermsOf({b.low, highs}) ||
      !match(highs, m_Add(m_Value(a.high), m_Value(b.high)))) {
    a.high = highs;
  }
  return std::array{a, b};
}

bool BelongTogether(const Halves& halves) {
  return WholeOf(halves) != nullptr || AreLoopVariables(halves) || TermsOf(halves) ||
         match(halves.high, m_AShr(m_Specific(halves.low), m_SpecificInt(31)));
}

class Joiner {
 public:
  llvm::Value* Join(const Halves& halves, llvm::Instruction* before) {
    if (llvm::Value* whole = WholeOf(halves)) return whole;
    if (llvm::Value* known = joined_.lookup({halves.low, halves.high})) return known;
    if (AreLoopVariables(halves)) return JoinLoopVariables(halves);
    if (std::optional<std::array<Halves, 2>> terms = TermsOf(halves)) {
      auto& [a, b] = *terms;
      if (BelongTogether({a.low, b.high}) || BelongTogether({b.low, a.high})) {
        std::swap(a.high, b.high);
      }
      auto* high = llvm::cast<llvm::Instruction>(halves.high);
      llvm::Value* left = Join(a, high);
      llvm::Value* right = Join(b, high);
      return joined_[{halves.low, high}] = llvm::IRBuilder<>(high).CreateAdd(left, right);
    }
    llvm::IRBuilder<> ir(before);
    if (BelongTogether(halves)) return ir.CreateSExt(halves.low, ir.getInt64Ty());
    return ir.CreateOr(ir.CreateZExt(halves.low, ir.getInt64Ty()),
                       ir.CreateShl(ir.CreateZExt(halves.high, ir.getInt64Ty()), 32));
  }

  // Otherwise the loop would keep its carries, and both a variable and its halves.
  void DropHalves() {
    for (const auto& [halves, whole] : joined_) {
      auto* high = llvm::cast<llvm::Instruction>(halves.second);
      llvm::IRBuilder<> ir(&**high->getInsertionPointAfterDef());
      if (llvm::isa<llvm::PHINode>(high)) {
        halves.first->replaceAllUsesWith(ir.CreateTrunc(whole, ir.getInt32Ty()));
      }
      high->replaceAllUsesWith(ir.CreateTrunc(ir.CreateLShr(whole, 32), ir.getInt32Ty()));
    }
  }

 private:
  llvm::Value* JoinLoopVariables(const Halves& halves) {
    auto* low = llvm::cast<llvm::PHINode>(halves.low);
    auto* high = llvm::cast<llvm::PHINode>(halves.high);
    llvm::IRBuilder<> ir(low);
    llvm::PHINode* whole = ir.CreatePHI(ir.getInt64Ty(), low->getNumIncomingValues());
    joined_[{low, high}] = whole;
    for (llvm::BasicBlock* from : low->blocks()) {
      const Halves incoming = {low->getIncomingValueForBlock(from),
                               high->getIncomingValueForBlock(from)};
      whole->addIncoming(Join(incoming, from->getTerminator()), from);
    }
    return whole;
  }

  llvm::MapVector<std::pair<llvm::Value*, llvm::Value*>, llvm::Value*> joined_;
};

}  // namespace

void JoinHalves(llvm::Function& function) {
  UndoNeedlessPairs(function);
  std::vector<std::pair<llvm::Instruction*, Halves>> pairs;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    Halves halves = {};
    if (IsPair(&instruction, halves)) pairs.emplace_back(&instruction, halves);
  }
  Joiner joiner;
  for (const auto& [pair, halves] : pairs) pair->replaceAllUsesWith(joiner.Join(halves, pair));
  joiner.DropHalves();
}

}  // namespace wavejit::jit
