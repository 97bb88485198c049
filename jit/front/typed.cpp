#include "jit/front/typed.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit {
namespace {

using pcode::kBool;
using pcode::kU32;

bool IsSigned(Type type) { return type.kind == Type::kSigned; }

}  // namespace

Typed TypedBuilder::Constant(Type type, uint64_t bits) {
  if (type == pcode::kVoid) return {};
  if (type.is_array())
    return Typed::Array(std::vector(type.length, Constant(type.element(), bits)));
  return Narrowed(type, ir_.Constant(type, bits));
}

Typed TypedBuilder::Narrowed(Type type, ir::Node* node) {
  const uint64_t spare = node->width() - type.bits;
  if (spare == 0) return {type, node};
  return {type, IsSigned(type) ? ir_.ShiftRight(ir_.ShiftLeft(node, spare), spare, true)
                               : ir_.And(node, ir::LowBits(type.bits))};
}

Typed TypedBuilder::Resize(const Typed& value, Type to) {
  const Type from = value.type;
  if (from == to) return value;
  ir::Node* node = value.node;
  if (to == kBool) return {to, ir_.Not(ir_.Equal(ir_.And(node, 1U), 0U))};
  if (from == kBool) node = ir_.Select(node, ir_.U32(1), ir_.U32(0));
  node = to.bits > 32 ? ir_.Extend(node, IsSigned(from)) : ir_.Low(node);
  const bool fits = IsSigned(from) == IsSigned(to) ? from.bits <= to.bits
                                                   : !IsSigned(from) && from.bits < to.bits;
  return fits ? Typed{to, node} : Narrowed(to, node);
}

Typed TypedBuilder::Reinterpret(const Typed& value, Type to) {
  if (value.type == to) return value;
  if (!value.type.is_array() && !to.is_array()) return Resize(value, to);

  // Cuts the source into pieces that no dword of either side straddles, then glues them.
  Nodes pieces;
  for (unsigned i = 0; i < value.type.count(); ++i) {
    const Typed& element = value.type.is_array() ? value[i] : value;
    if (element.type.bits == 64) {
      pieces.append({ir_.Low(element.node), ir_.High(element.node)});
    } else {
      pieces.push_back(Resize(element, Type::Unsigned(element.type.bits)).node);
    }
  }
  const unsigned piece_bits = std::min<unsigned>(value.type.bits, 32);
  const auto take = [&](unsigned start, Type type) {
    ir::Node* word = ir_.U32(0);
    for (unsigned i = start / piece_bits; i * piece_bits < start + type.bits; ++i) {
      const unsigned at = i * piece_bits;
      word = ir_.Or(word, at < start ? ir_.ShiftRight(pieces[i], start - at)
                                     : ir_.ShiftLeft(pieces[i], at - start));
    }
    return Resize({kU32, word}, type);
  };
  std::vector<Typed> elements;
  for (unsigned start = 0; start < to.width(); start += to.bits) {
    elements.push_back(take(start, to.bits == 64 ? kU32 : to.element()));
    if (to.bits == 64)
      elements.back() = {to.element(), ir_.Pair(elements.back().node, take(start + 32, kU32).node)};
  }
  return to.is_array() ? Typed::Array(std::move(elements)) : elements.front();
}

TypedBuilder::Nodes TypedBuilder::Dwords(const Typed& value) {
  const unsigned width = value.type.width();
  if (width <= 32) return {Resize(Reinterpret(value, Type::Unsigned(width)), kU32).node};
  return llvm::map_to_vector<4>(*Reinterpret(value, kU32.ArrayOf(width / 32)).elements,
                                [](const Typed& each) { return each.node; });
}

Typed TypedBuilder::FromDwords(Type type, llvm::ArrayRef<ir::Node*> dwords) {
  if (type.width() <= 32)
    return Reinterpret(Resize({kU32, dwords[0]}, Type::Unsigned(type.width())), type);
  std::vector<Typed> elements;
  for (ir::Node* dword : dwords) elements.push_back({kU32, dword});
  return Reinterpret(Typed::Array(std::move(elements)), type);
}

Typed TypedBuilder::ApplyBinary(pcode::Op op, const Typed& a, const Typed& b) {
  const bool is_signed = IsSigned(a.type);
  switch (op) {
    case pcode::Op::kMultiplyHigh: {
      ir::Node* left = ir_.Extend(a.node, is_signed);
      return {a.type, ir_.High(ir_.Multiply(left, ir_.Extend(b.node, is_signed)))};
    }
    case pcode::Op::kByteDot: {
      const auto of_bits = [&](uint32_t bits) {
        return ir_.Binary(ir::Op::kByteDot, ir_.And(a.node, bits), b.node);
      };
      ir::Node* low = of_bits(0x7f7f7f7f);
      return {kU32, ir_.Add(low, of_bits(0x80808080))};
    }
    case pcode::Op::kNotEqual:
      return {kBool, ir_.Not(ir_.Equal(a.node, b.node))};
    case pcode::Op::kLessOrEqual:
      return {kBool, ir_.AtMost(a.node, b.node, is_signed)};
    case pcode::Op::kEqual:
      return {kBool, ir_.Equal(a.node, b.node)};
    case pcode::Op::kLess: {
      const auto [sum, left, right] = last_sum_;
      const bool is_carry = a.type == kU32 && a.node == sum && (b.node == left || b.node == right);
      return {kBool, is_carry ? ir_.Binary(ir::Op::kCarry, left, right)
                              : ir_.Less(a.node, b.node, is_signed)};
    }
    default:
      break;
  }
  const bool shifts = op == pcode::Op::kShiftLeft || op == pcode::Op::kShiftRight;
  ir::Node* result =
      ir_.Binary(ir::OpFor(op, false), a.node, shifts ? Resize(b, kU32).node : b.node, is_signed);
  if (op == pcode::Op::kAdd) last_sum_ = {result, a.node, b.node};
  const bool may_overflow = op <= pcode::Op::kDivide || op == pcode::Op::kShiftLeft;
  return may_overflow ? Narrowed(a.type, result) : Typed{a.type, result};
}

Typed TypedBuilder::CountOrReverse(pcode::Op op, const Typed& a) {
  ir::Node* bits = Resize(a, Type::Unsigned(a.type.bits)).node;
  const uint64_t spare = bits->width() - a.type.bits;
  if (op == pcode::Op::kTrailingZeros) bits = ir_.Or(bits, ~ir::LowBits(a.type.bits));
  ir::Node* result = ir_.Unary(ir::OpFor(op, false), bits);
  if (op == pcode::Op::kLeadingZeros) result = ir_.Subtract(result, spare);
  if (op == pcode::Op::kReverseBits) result = ir_.ShiftRight(result, spare);
  return Narrowed(a.type, result);
}

Typed TypedBuilder::Apply(pcode::Op op, Type result, llvm::ArrayRef<Typed> operands,
                          unsigned rounding) {
  const Typed& a = operands.front();
  if (op == pcode::Op::kNegate) {
    if (a.type.is_float()) return {result, ir_.Xor(a.node, uint64_t{1} << (a.type.bits - 1))};
    return ApplyBinary(pcode::Op::kSubtract, Constant(a.type, 0), a);
  }
  if (op == pcode::Op::kConvert && (a.type == result || (!a.type.is_float() && !result.is_float())))
    return Resize(a, result);
  if (a.type.is_float() || result.is_float()) {
    const Typed first = a.type == kBool ? Resize(a, Type::Unsigned(8)) : a;
    Nodes nodes = {first.node};
    for (const Typed& operand : operands.drop_front()) nodes.push_back(operand.node);
    return {result, ir_.Apply(ir::OpFor(op, true), result, nodes, first.type, rounding)};
  }
  return operands.size() == 1 ? CountOrReverse(op, a) : ApplyBinary(op, a, operands[1]);
}

Typed TypedBuilder::Zip(const Typed& a, const Typed& b,
                        llvm::function_ref<ir::Node*(ir::Node*, ir::Node*)> combine) {
  if (a == b) return a;
  if (!a.type.is_array()) return {a.type, combine(a.node, b.node)};
  std::vector<Typed> elements(a.type.length);
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = Zip(a[i], b[i], combine);
  return Typed::Array(std::move(elements));
}

}  // namespace wavejit::jit
