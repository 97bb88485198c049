#include "jit/lower/item_masks.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

namespace wavejit::jit {

bool ItemMasks::Covers(llvm::Value* value, Part part) {
  const auto [entry, is_new] = known_.try_emplace({value, part}, false);
  if (!is_new) return entry->second;
  const bool covers = Deduce(value, part);
  return known_[{value, part}] = covers;
}

bool ItemMasks::Deduce(llvm::Value* value, Part part) {
  using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
  if (value->getType()->getIntegerBitWidth() !=
      (part == kWhole ? items_->getType()->getIntegerBitWidth() : 32)) {
    return false;
  }
  if ((value == items_ && part == kWhole) || match(value, m_Zero())) return true;
  const auto covers = [&](llvm::Value* each) { return Covers(each, part); };
  llvm::Value* a = nullptr;
  llvm::Value* b = nullptr;
  if (match(value, m_And(m_Value(a), m_Value(b)))) return covers(a) || covers(b);
  if (match(value, m_BitwiseLogic(m_Value(a), m_Value(b))) ||
      match(value, m_Select(m_Value(), m_Value(a), m_Value(b)))) {
    return covers(a) && covers(b);
  }
  if (auto* join = llvm::dyn_cast<llvm::PHINode>(value)) {
    // A loop's variable has only its first value so far.
    return join->getNumIncomingValues() > 1 && llvm::all_of(join->incoming_values(), covers);
  }
  if (part == kLow) return match(value, m_Trunc(m_Value(a))) && Covers(a, kWhole);
  if (part == kHigh) {
    return match(value, m_Trunc(m_LShr(m_Value(a), m_SpecificInt(32)))) && Covers(a, kWhole);
  }
  if (match(value, m_Shl(m_ZExt(m_Value(a)), m_SpecificInt(32)))) return Covers(a, kHigh);
  return match(value, m_ZExt(m_Value(a))) && Covers(a, kLow);
}

}  // namespace wavejit::jit
