#include "jit/front/matrix_product.h"

#include "jit/ir/operands.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

using Part = ir::MatmulOperands;

// A host vector has at most so many lanes, which must all take one selector.
constexpr unsigned kLanesOfSelector = 16;

bool HoldsPairs(const Typed& operand) { return operand.type.element() == pcode::kU32; }

unsigned CountElements(const Typed& operand) {
  return operand.type.length * (HoldsPairs(operand) ? 2 : 1);
}

bool TypesAgree(llvm::ArrayRef<Typed> x) {
  const Type real = x[Part::kC].type.element();
  const auto is_operand = [&](const Typed& operand) {
    return operand.type.is_array() &&
           (operand.type.element() == real || (HoldsPairs(operand) && real == pcode::kF32));
  };
  const Type starts = pcode::kU32.ArrayOf(x[Part::kC].type.length);
  const Type steps = pcode::kU32.ArrayOf(x[Part::kASteps].type.length);
  const Typed& factor = x[Part::kFactor];
  return llvm::is_contained({pcode::kF32, pcode::kF64, pcode::kI32}, real) && starts.is_array() &&
         steps.is_array() && is_operand(x[Part::kA]) && is_operand(x[Part::kB]) &&
         x[Part::kAStarts].type == starts && x[Part::kBStarts].type == starts &&
         x[Part::kASteps].type == steps && x[Part::kBSteps].type == steps &&
         factor.type == pcode::kF32 && !factor.node->varies &&
         (real != pcode::kI32 || factor.node->Is(std::bit_cast<uint32_t>(1.0F)));
}

// For an operand and its two maps. A step reaches `reach` elements.
bool StaysWithin(llvm::ArrayRef<Typed> operand, unsigned reach, unsigned wave_size) {
  uint64_t last_lane = 0;
  for (const Typed& start : *operand[1].elements) {
    if (!start.node->IsKnown()) return false;
    last_lane = std::max(last_lane, start.node->highest);
  }
  return llvm::all_of(*operand[2].elements, [&](const Typed& step) {
    const uint64_t place = step.node->immediate;
    return step.node->IsConstant() && place % wave_size + last_lane < wave_size &&
           place / wave_size + reach <= CountElements(operand[0]);
  });
}

bool SuitsSelectors(llvm::ArrayRef<Typed> x, unsigned wave_size) {
  return x[Part::kSelectors].type == pcode::kU32.ArrayOf(CountElements(x[Part::kA])) &&
         x[Part::kA].type.bits == 32 &&
         llvm::all_of(*x[Part::kAStarts].elements, [&](const Typed& start) {
           return llvm::all_of(llvm::seq(wave_size), [&](unsigned lane) {
             return start.node->InLane(lane) == start.node->InLane(lane - lane % kLanesOfSelector);
           });
         });
}

}  // namespace

std::optional<Typed> LowerMatrixProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arguments) {
  const unsigned wave_size = builder.function.wave_size;
  const bool is_sparse = arguments[Part::kSelectors].type.is_array();
  if (!TypesAgree(arguments) || !StaysWithin(arguments.slice(Part::kA), 1, wave_size) ||
      !StaysWithin(arguments.slice(Part::kB), is_sparse ? Part::kSelectorReach : 1, wave_size) ||
      (is_sparse && !SuitsSelectors(arguments, wave_size))) {
    return std::nullopt;
  }
  llvm::SmallVector<ir::Node*> operands;
  for (const auto& [part, argument] : llvm::enumerate(arguments)) {
    if (part == Part::kFactor) operands.push_back(argument.node);
    for (unsigned i = 0; i < argument.type.length; ++i) operands.push_back(argument[i].node);
  }
  const Typed& a = arguments[Part::kA];
  const Typed& b = arguments[Part::kB];
  const Part lengths = {a.type.length, b.type.length, arguments[Part::kASteps].type.length,
                        is_sparse,
                        static_cast<uint8_t>((HoldsPairs(a) ? 1 : 0) | (HoldsPairs(b) ? 2 : 0))};
  const Type sums = arguments[Part::kC].type;
  ir::Node* product =
      builder.Append(ir::Op::kMatmul, sums.element(), operands, lengths.Immediate());
  std::vector<Typed> elements(sums.length);
  for (const auto& [i, element] : llvm::enumerate(elements))
    element = {sums.element(), builder.Result(product, i, sums.element())};
  return Typed::Array(std::move(elements));
}

}  // namespace wavejit::jit
