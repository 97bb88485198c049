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

// One loop serves all steps and pairs of host vectors, so each must lie as the first does.
bool IsRegular(llvm::ArrayRef<Typed> operand, unsigned products, unsigned wave_size) {
  const auto place = [&](unsigned k) { return operand[2][k].node->immediate; };
  const unsigned steps = operand[2].type.length;
  const ir::Node& first = *operand[1][0].node;
  return steps % products == 0 &&
         llvm::all_of(llvm::seq(steps),
                      [&](unsigned k) {
                        return place(k) - place(k - k % products) == place(k % products) - place(0);
                      }) &&
         llvm::all_of(*operand[1].elements, [&](const Typed& start) {
           return llvm::all_of(llvm::seq(wave_size), [&](unsigned lane) {
             return llvm::all_of(std::array{16U, 32U}, [&](unsigned lanes) {
               return start.node->InLane(lane) - start.node->InLane(lane - lane % lanes) ==
                      first.InLane(lane % lanes) - first.InLane(0);
             });
           });
         });
}

// `lengths` has its last two members.
std::optional<Typed> Append(ir::Builder& builder, llvm::ArrayRef<Typed> arguments, Part lengths,
                            llvm::ArrayRef<ir::Block*> bodies) {
  const unsigned wave_size = builder.function.wave_size;
  const bool is_sparse = arguments[Part::kSelectors].type.is_array();
  if (!TypesAgree(arguments) ||
      !StaysWithin(arguments.slice(Part::kA), lengths.dwords, wave_size) ||
      !StaysWithin(arguments.slice(Part::kB),
                   (is_sparse ? Part::kSelectorReach : 1) * lengths.dwords, wave_size) ||
      (!bodies.empty() && (!IsRegular(arguments.slice(Part::kA), lengths.products, wave_size) ||
                           !IsRegular(arguments.slice(Part::kB), lengths.products, wave_size))) ||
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
  lengths.a = a.type.length;
  lengths.b = b.type.length;
  lengths.steps = arguments[Part::kASteps].type.length;
  lengths.is_sparse = is_sparse;
  lengths.holds_pairs = (HoldsPairs(a) ? 1 : 0) | (HoldsPairs(b) ? 2 : 0);
  const Type sums = arguments[Part::kC].type;
  ir::Node* product =
      builder.Append(ir::Op::kMatmul, sums.element(), operands, lengths.Immediate(), bodies);
  std::vector<Typed> elements(sums.length);
  for (const auto& [i, element] : llvm::enumerate(elements))
    element = {sums.element(), builder.Result(product, i, sums.element())};
  return Typed::Array(std::move(elements));
}

}  // namespace

std::optional<Typed> LowerMatrixProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arguments) {
  return Append(builder, arguments, {}, {});
}

std::optional<Typed> LowerSteppedProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arrays,
                                         unsigned products,
                                         llvm::function_ref<Typed(llvm::ArrayRef<Typed>)> step) {
  TypedBuilder typed(builder);
  llvm::SmallVector<Typed> x(arrays);
  x.insert(x.begin() + Part::kFactor, typed.Constant(pcode::kF32, std::bit_cast<uint32_t>(1.0F)));
  const Type factor = x[Part::kA].type.element();
  const Type sum = x[Part::kC].type.element();
  const unsigned dwords = factor.bits / 32;
  if (dwords == 0 || sum.bits != 32 || products == 0 || x[Part::kB].type.element() != factor ||
      !x[Part::kASteps].type.is_array() || !x[Part::kBSteps].type.is_array())
    return std::nullopt;

  // Each dword of a factor becomes an element.
  const unsigned wave_size = builder.function.wave_size;
  for (const unsigned part : {Part::kA, Part::kB}) {
    x[part] = typed.Reinterpret(x[part], sum.ArrayOf(x[part].type.width() / 32));
    std::vector<Typed> places = *x[part + 2].elements;
    for (Typed& place : places) {
      place.node = builder.Add(
          place.node, builder.Multiply(builder.And(place.node, ~(wave_size - 1)), dwords - 1));
    }
    x[part + 2] = Typed::Array(std::move(places));
  }
  if (Typed& selectors = x[Part::kSelectors]; selectors.type.is_array()) {
    std::vector<Typed> repeated;
    for (const Typed& selector : *selectors.elements)
      repeated.insert(repeated.end(), dwords, selector);
    selectors = Typed::Array(std::move(repeated));
  }

  ir::Block* body = builder.Body([&] {
    unsigned next = 0;
    const auto parameter = [&](Type type) {
      llvm::SmallVector<ir::Node*> nodes(type.width() / 32);
      for (ir::Node*& node : nodes) node = builder.Append(ir::Op::kParameter, ir::kU32, {}, next++);
      return typed.FromDwords(type, nodes);
    };
    const std::array parameters = {parameter(factor.ArrayOf(products)),
                                   parameter(factor.ArrayOf(products)), parameter(sum)};
    return llvm::SmallVector{step(parameters).node};
  });
  return Append(
      builder, x,
      {.products = static_cast<uint8_t>(products), .dwords = static_cast<uint8_t>(dwords)}, body);
}

}  // namespace wavejit::jit
