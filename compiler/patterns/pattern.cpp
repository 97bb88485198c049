#include "compiler/patterns/pattern.h"

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace wavejit::compiler {
namespace {

std::string DescribeTree(const Value* tree) {
  tree = WithoutBitCasts(tree);
  if (const auto* leaf = llvm::dyn_cast<llvm::Argument>(tree)) {
    return {static_cast<char>('a' + SourceOf(*leaf))};
  }
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(tree)) {
    return absl::StrCat(BitsOf(number) == 1 ? number->getZExtValue() != 0 : number->getSExtValue());
  }
  if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(tree)) {
    return absl::StrCat(number->getValue().convertToDouble());
  }
  const auto& operation = *llvm::cast<Instruction>(tree);
  const Values inputs = InputsOf(operation);
  const bool is_wide = BitsOf(tree) == 64 || BitsOf(inputs[0]) == 64;
  const auto describe = [](std::string* out, const Value* input) { *out += DescribeTree(input); };
  return absl::StrCat(absl::StripPrefix(OperationName(operation), "llvm."), is_wide ? ":64(" : "(",
                      absl::StrJoin(inputs, ", ", describe), ")");
}

}  // namespace

std::string Pattern::Describe() const { return DescribeTree(tree); }

}  // namespace wavejit::compiler
