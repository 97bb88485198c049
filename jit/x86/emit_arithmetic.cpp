#include "jit/ir/operands.h"
#include "jit/x86/branch.h"
#include "jit/x86/emitter.h"
#include "jit/x86/floats.h"
#include "jit/x86/matrix.h"

namespace wavejit::jit::x86 {

Value Emitter::Rarely(const ir::Node& node) {
  const Value quick = Get(node[1]);
  Branch branch(builder_, builder_.InAnyLane(Get(node[0])), /*likely=*/false);
  const Value general = EmitBody(*node.bodies[0]).front();
  branch.Otherwise();
  branch.Join();
  return branch.Merge(general, quick);
}

Value Emitter::Compute(const ir::Node& node) {
  if (node.op == ir::Op::kRarely) return Rarely(node);
  std::vector<Value> x = GetAll(node.operands);
  const Op meaning = ir::InfoOf(node.op).meaning;
  if (ir::IsFloat(node.op)) {
    for (Value& each : x) each.type = node.from;
    const auto rounding = static_cast<Rounding>(node.immediate);
    return node.op == ir::Op::kConvert ? ConvertFloat(builder_, x[0], node.type, rounding)
                                       : ApplyFloat(builder_, meaning, x, rounding);
  }
  if (node.is_signed()) x[0].type = node.from;
  switch (node.op) {
    case ir::Op::kCarry:
      return builder_.Apply(Op::kLess, builder_.Apply(Op::kAdd, x[0], x[1]), x[0]);
    case ir::Op::kByteDot:
      return builder_.ByteDot(x[0], x[1]);
    case ir::Op::kExtend:
      return builder_.Resize(x[0], pcode::kU64);
    case ir::Op::kLow:
      return builder_.Half(x[0], 0);
    case ir::Op::kHigh:
      return builder_.Half(x[0], 1);
    case ir::Op::kPair:
      return builder_.Pair(pcode::kU64, x[0], x[1]);
    case ir::Op::kSelect:
      return builder_.Select(x[0], x[1], x[2]);
    case ir::Op::kBallot:
      return builder_.Ballot(x[0]);
    case ir::Op::kPermute:
      return builder_.Permute(x[0], x[1]);
    case ir::Op::kLaneBit: {
      if (position_ == nullptr) return builder_.LaneBit(x[0]);
      const Value lane =
          builder_.Apply(Op::kShiftRight, builder_.Uniform(pcode::kU64, position_), 2);
      return builder_.LaneBit(builder_.Apply(Op::kShiftRight, x[0], lane));
    }
    default:
      return x.size() == 1 ? builder_.CountOrReverse(meaning, x[0])
                           : builder_.Apply(meaning, x[0], x[1]);
  }
}

std::vector<Value> Emitter::Matmul(const ir::Node& node) {
  const auto lengths = ir::MatmulOperands::Of(node);
  const Type a = (lengths.holds_pairs & 1) != 0 ? pcode::kU32 : node.type;
  const Type b = (lengths.holds_pairs & 2) != 0 ? pcode::kU32 : node.type;
  const unsigned selectors = lengths.is_sparse ? lengths.a << (lengths.holds_pairs & 1) : 0;
  const unsigned sums =
      (node.operands.size() - lengths.a - lengths.b - 2 * lengths.steps - selectors - 1) / 3;
  llvm::ArrayRef<ir::Node*> rest = node.operands;
  const auto take = [&](unsigned count, Type type = pcode::kU32) {
    std::vector<Value> elements = GetAll(rest.take_front(count));
    rest = rest.drop_front(count);
    for (Value& element : elements) element.type = type;
    return count == 0 ? Value() : Value::Array(std::move(elements));
  };
  const MatrixProduct product = {take(lengths.a, a),      take(sums),      take(lengths.steps),
                                 take(lengths.b, b),      take(sums),      take(lengths.steps),
                                 take(1, pcode::kF32)[0], take(selectors), take(sums, node.type)};
  return *LowerMatrixProduct(builder_, product).elements;
}

}  // namespace wavejit::jit::x86
