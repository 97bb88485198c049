#include "compiler/patterns/match.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace wavejit::compiler {
namespace {

namespace pm = llvm::PatternMatch;

const llvm::Argument* AsLeaf(const Value* tree) {
  return llvm::dyn_cast<llvm::Argument>(WithoutBitCasts(tree));
}

std::optional<llvm::APInt> ConstantBits(const Value* value) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) return number->getValue();
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value);
  return real != nullptr ? std::optional(real->getValue().bitcastToAPInt()) : std::nullopt;
}

class Matcher {
 public:
  Matcher(const Pattern& pattern, Instruction& root)
      : match_{&pattern}, root_(root), is_on_masks_(pattern.is_scalar && BitsOf(&root) == 1) {}

  std::optional<Match> Run() {
    const auto& tree = *llvm::cast<Instruction>(WithoutBitCasts(match_.pattern->tree));
    if (!SameWidth(&tree, &root_)) return std::nullopt;
    if (Attempt([&] { return Operation(tree, root_); }) || AddingZero(tree)) return match_;
    return std::nullopt;
  }

 private:
  // Undoes the bindings of a failure.
  bool Attempt(llvm::function_ref<bool()> attempt) {
    const Match before = match_;
    if (attempt()) return true;
    match_ = before;
    return false;
  }

  bool SameWidth(const Value* tree, const Value* value) const {
    return is_on_masks_ ? BitsOf(tree) == 32 && BitsOf(value) == 1 : BitsOf(tree) == BitsOf(value);
  }

  // An instruction that adds a source to something also gives that thing alone.
  bool AddingZero(const Instruction& tree) {
    if (tree.getOpcode() != Instruction::Add || is_on_masks_) return false;
    return llvm::any_of(std::array{0U, 1U}, [&](unsigned i) {
      const llvm::Argument* addend = AsLeaf(tree.getOperand(i));
      const auto* rest = llvm::dyn_cast<Instruction>(tree.getOperand(1 - i));
      return addend != nullptr && rest != nullptr && Attempt([&] {
               return Operation(*rest, root_) && Bind(*addend, IntegerLike(&root_, 0));
             });
    });
  }

  bool Bind(const llvm::Argument& leaf, Value* value) {
    Binding binding;
    if (match_.pattern->takes_signs && BitsOf(&leaf) == BitsOf(value)) {
      binding.is_negated = llvm::isa<llvm::UnaryOperator>(value);
      if (binding.is_negated) value = llvm::cast<Instruction>(value)->getOperand(0);
      binding.is_absolute = pm::match(value, pm::m_FAbs(pm::m_Value(value)));
    }
    binding.value = value;
    Binding& source = match_.sources[SourceOf(leaf)];
    if (source.value != nullptr) return source == binding;
    source = binding;
    return true;
  }

  bool Subtree(const Value* tree, Value* value) {
    tree = WithoutBitCasts(tree);
    value = WithoutBitCasts(value);
    if (!SameWidth(tree, value)) return false;
    if (const llvm::Argument* leaf = AsLeaf(tree)) return Bind(*leaf, value);
    if (const std::optional<llvm::APInt> wanted = ConstantBits(tree)) {
      const std::optional<llvm::APInt> given = ConstantBits(value);
      return given && given->sext(wanted->getBitWidth()) == *wanted;
    }
    const auto& wanted = *llvm::cast<Instruction>(tree);
    auto* given = llvm::dyn_cast<Instruction>(value);
    // Reaching into another block would keep its operands alive, perhaps through a loop.
    if (given != nullptr && given->getParent() == root_.getParent() &&
        Attempt([&] { return Operation(wanted, *given); })) {
      if (given->hasOneUse()) ++match_.absorbed;
      return true;
    }
    return !is_on_masks_ && value->getType()->isIntegerTy() &&
           Attempt([&] { return Implied(wanted, value); });
  }

  // Whether the value is already what the operation would make of it.
  bool Implied(const Instruction& wanted, Value* value) {
    const llvm::DataLayout& layout = root_.getDataLayout();
    if (wanted.getOpcode() == Instruction::Mul && BitsOf(value) == 64) {
      return Subtree(wanted.getOperand(0), value) &&
             Subtree(wanted.getOperand(1), IntegerLike(value, 1));
    }
    const llvm::Argument* leaf = AsLeaf(wanted.getOperand(0));
    if (leaf == nullptr || BitsOf(leaf) != 32) return false;
    bool fits = false;
    if (wanted.getOpcode() == Instruction::ZExt) {
      fits = llvm::computeKnownBits(value, layout).countMaxActiveBits() <= 32;
    } else if (wanted.getOpcode() == Instruction::SExt) {
      fits = llvm::ComputeMaxSignificantBits(value, layout) <= 32;
    } else if (wanted.getOpcode() == Instruction::And) {
      const std::optional<llvm::APInt> mask = ConstantBits(wanted.getOperand(1));
      fits = mask && (llvm::computeKnownBits(value, layout).Zero | *mask).isAllOnes();
    }
    return fits && Bind(*leaf, value);
  }

  // The hardware masks a count. LLVM's shifts are poison wherever that makes a difference.
  bool Count(const Value* tree, Value* count) {
    const Value* source = nullptr;
    const auto mask = pm::m_SpecificInt(BitsOf(count) - 1);
    const auto masked = pm::m_ZExtOrSelf(pm::m_And(pm::m_ZExtOrSelf(pm::m_Value(source)), mask));
    if (!pm::match(tree, masked) || AsLeaf(source) == nullptr) return Subtree(tree, count);
    Value* unmasked = nullptr;
    if (pm::match(count, pm::m_And(pm::m_Value(unmasked), mask))) count = unmasked;
    return Bind(*AsLeaf(source), count);
  }

  bool Operands(const Instruction& wanted, const Values& given) {
    const Values trees = InputsOf(wanted);
    if (wanted.isShift()) return Subtree(trees[0], given[0]) && Count(trees[1], given[1]);
    return llvm::all_of(llvm::seq(trees.size()),
                        [&](size_t i) { return Subtree(trees[i], given[i]); });
  }

  bool Operation(const Instruction& wanted, Instruction& given) {
    if (is_on_masks_ && !wanted.isBitwiseLogicOp()) return false;
    const llvm::APInt* count = nullptr;
    const bool shift_is_product = wanted.getOpcode() == Instruction::Mul &&
                                  pm::match(&given, pm::m_Shl(pm::m_Value(), pm::m_APInt(count))) &&
                                  count->ult(BitsOf(&given));
    if (!shift_is_product &&
        (wanted.getOpcode() != given.getOpcode() || IntrinsicOf(&wanted) != IntrinsicOf(&given))) {
      return false;
    }
    Values inputs = InputsOf(given);
    if (shift_is_product) inputs[1] = IntegerLike(&given, uint64_t{1} << count->getZExtValue());
    bool fits = true;
    bool fits_swapped = wanted.isCommutative();
    if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&wanted)) {
      const llvm::CmpInst::Predicate predicate = llvm::cast<llvm::CmpInst>(given).getPredicate();
      fits = compare->getPredicate() == predicate;
      fits_swapped = compare->getSwappedPredicate() == predicate;
    }
    if (fits && Attempt([&] { return Operands(wanted, inputs); })) return true;
    if (!fits_swapped) return false;
    std::swap(inputs[0], inputs[1]);
    return Operands(wanted, inputs);
  }

  Match match_;
  Instruction& root_;
  bool is_on_masks_;
};

}  // namespace

std::optional<Match> MatchPattern(const Pattern& pattern, Instruction& root) {
  return Matcher(pattern, root).Run();
}

}  // namespace wavejit::compiler
