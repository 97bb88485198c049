#include "jit/x86/branch.h"
#include "jit/x86/emitter.h"
#include "jit/x86/floats.h"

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

}  // namespace wavejit::jit::x86
