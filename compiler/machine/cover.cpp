#include "compiler/machine/cover.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/substitutes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/InstIterator.h"

namespace wavejit::compiler {
namespace {

// Among matches that absorb as much, the plainest instruction wins.
bool IsBetter(const Match& a, const std::optional<Match>& b) {
  const auto rank = [](const Match& match) {
    return std::tuple(-static_cast<int>(match.absorbed), match.pattern->size,
                      match.pattern->operands.size());
  };
  return !b || rank(a) < rank(*b);
}

bool HaveSameSources(const Match& a, const Match& b) {
  return std::ranges::is_permutation(a.sources, b.sources);
}

class Coverer {
 public:
  Coverer(llvm::Function& function, std::span<const Pattern> patterns)
      : function_(function), patterns_(patterns) {}

  // Users come before the values that they need, so a value that they all absorb is passed over.
  Cover Run() {
    for (Instruction& each : llvm::instructions(function_)) {
      if (each.mayHaveSideEffects() || each.isTerminator()) Need(&each);
      if (llvm::isa<llvm::PHINode>(each))
        llvm::for_each(InputsOf(each), [&](Value* in) { Need(in); });
    }
    for (BasicBlock* block : llvm::post_order(&function_)) {
      for (Instruction* each = block->getTerminator(); each != nullptr;) {
        const bool stays = !cover_.contains(each) || Choose(*each);
        if (!stays) Substitute(*each);
        Instruction* previous = each->getPrevNode();
        if (!stays) each->eraseFromParent();
        each = previous;
      }
    }
    return std::move(cover_);
  }

 private:
  void Need(const Value* value) {
    if (const auto* instruction = llvm::dyn_cast_or_null<Instruction>(value))
      cover_.try_emplace(instruction);
  }

  std::optional<Match> Best(Instruction& root, bool is_scalar,
                            const std::optional<Match>& beside) const {
    std::optional<Match> best;
    for (const Pattern& pattern : patterns_) {
      if (pattern.is_scalar != is_scalar) continue;
      const std::optional<Match> match = MatchPattern(pattern, root);
      if (match && IsBetter(*match, best) && (!beside || HaveSameSources(*match, *beside)))
        best = match;
    }
    return best;
  }

  bool Choose(Instruction& root) {
    const bool needs_no_pattern =
        root.isTerminator() || PrimitiveOf(&root) ||
        llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::FreezeInst, llvm::ExtractElementInst>(
            root);
    Choice choice;
    if (root.isBitwiseLogicOp() && BitsOf(&root) == 1) {
      choice.scalar = Best(root, true, std::nullopt);
    } else if (!needs_no_pattern) {
      choice.vector = Best(root, false, std::nullopt);
      if (choice.vector && BitsOf(&root) != 1) choice.scalar = Best(root, true, choice.vector);
    }
    if (const std::optional<Match>& match = choice.vector ? choice.vector : choice.scalar) {
      for (const Binding& source : match->sources) Need(source.value);
      cover_[&root] = choice;
      return true;
    }
    if (!needs_no_pattern && !llvm::isa<llvm::TruncInst>(root)) return false;
    if (IsAccess(PrimitiveOf(&root))) {
      const auto [base, offset] = FoldedAddress(root);
      root.setOperand(1, base);
      cover_[&root].offset = offset;
    }
    for (const Value* input : InputsOf(root)) Need(input);
    return true;
  }

  void Substitute(Instruction& root) {
    llvm::IRBuilder<llvm::InstSimplifyFolder> b(root.getContext(),
                                                llvm::InstSimplifyFolder(root.getDataLayout()));
    b.SetInsertPoint(&root);
    Value* value = SubstituteIntegers(b, root);
    if (value == nullptr) value = SubstituteFloats(b, root);
    if (value == nullptr) throw Unsupported(root);
    root.replaceAllUsesWith(value);
    cover_.erase(&root);
    Need(value);
  }

  llvm::Function& function_;
  std::span<const Pattern> patterns_;
  Cover cover_;
};

}  // namespace

Cover CoverWithPatterns(llvm::Function& function, std::span<const Pattern> patterns) {
  return Coverer(function, patterns).Run();
}

}  // namespace wavejit::compiler
