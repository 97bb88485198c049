#include "jit/x86/builder.h"
#include "llvm/IR/PatternMatch.h"

namespace wavejit::jit::x86 {
namespace {

bool Compares(Op op) { return op >= Op::kEqual && op <= Op::kLessOrEqual; }
bool Shifts(Op op) { return op == Op::kShiftLeft || op == Op::kShiftRight; }
bool IsBitwise(Op op) { return op == Op::kAnd || op == Op::kOr || op == Op::kXor; }

llvm::Value* Divide(llvm::IRBuilder<>& ir, Op op, bool is_signed, llvm::Value* a, llvm::Value* b) {
  llvm::Value* zero = llvm::Constant::getNullValue(a->getType());
  llvm::Value* by_zero = ir.CreateICmpEQ(b, zero);
  llvm::Value* negates = ir.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(a->getType()));
  // The host traps on a zero divisor, and on the lowest number over -1.
  llvm::Value* safe = ir.CreateSelect(is_signed ? ir.CreateOr(by_zero, negates) : by_zero,
                                      llvm::ConstantInt::get(a->getType(), 1), b);
  if (op == Op::kRemainder) return is_signed ? ir.CreateSRem(a, safe) : ir.CreateURem(a, safe);
  llvm::Value* quotient = is_signed
                              ? ir.CreateSelect(negates, ir.CreateNeg(a), ir.CreateSDiv(a, safe))
                              : ir.CreateUDiv(a, safe);
  return ir.CreateSelect(by_zero, zero, quotient);
}

llvm::Value* EmitBinary(llvm::IRBuilder<>& ir, Op op, bool is_signed, llvm::Value* a,
                        llvm::Value* b) {
  switch (op) {
    case Op::kAdd:
      return ir.CreateAdd(a, b);
    case Op::kSubtract:
      return ir.CreateSub(a, b);
    case Op::kMultiply:
      return ir.CreateMul(a, b);
    case Op::kAnd:
      return ir.CreateAnd(a, b);
    case Op::kOr:
      return ir.CreateOr(a, b);
    case Op::kXor:
      return ir.CreateXor(a, b);
    case Op::kShiftLeft:
      return ir.CreateShl(a, b);
    case Op::kShiftRight:
      return is_signed ? ir.CreateAShr(a, b) : ir.CreateLShr(a, b);
    case Op::kEqual:
      return ir.CreateICmpEQ(a, b);
    case Op::kNotEqual:
      return ir.CreateICmpNE(a, b);
    case Op::kLess:
      return is_signed ? ir.CreateICmpSLT(a, b) : ir.CreateICmpULT(a, b);
    case Op::kLessOrEqual:
      return is_signed ? ir.CreateICmpSLE(a, b) : ir.CreateICmpULE(a, b);
    case Op::kMin:
      return ir.CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, a,
                                      b);
    case Op::kMax:
      return ir.CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, a,
                                      b);
    default:
      return Divide(ir, op, is_signed, a, b);
  }
}

bool ExtendsSign(const Value& low, const Value& high) {
  using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
  if (low.kind == Value::kKnown) return high.Is(low.bits >> 31 != 0 ? UINT64_MAX : 0);
  if (low.kind != Value::kVarying || high.kind != Value::kVarying) return false;
  return llvm::all_of(llvm::zip(low.parts, high.parts), [](const auto& halves) {
    return match(std::get<1>(halves), m_AShr(m_Specific(std::get<0>(halves)), m_SpecificInt(31)));
  });
}

}  // namespace

std::optional<Value> Builder::Identity(Op op, const Value& a, const Value& b) {
  const bool keeps_a = op == Op::kAdd || op == Op::kOr || op == Op::kXor;
  if (b.Is(0) && (keeps_a || op == Op::kSubtract || Shifts(op))) return a;
  if (a.Is(0) && keeps_a) return b;
  if (a.Is(0) && Shifts(op)) return a;
  if (op == Op::kAnd) {
    if (a.Is(0) || b.IsAllOnes()) return a;
    if (b.Is(0) || a.IsAllOnes()) return b;
  }
  if (op == Op::kOr && (a.IsAllOnes() || b.IsAllOnes())) return a.IsAllOnes() ? a : b;
  if (op == Op::kMultiply) {
    if (a.Is(0) || b.Is(1)) return a;
    if (b.Is(0) || a.Is(1)) return b;
  }
  return std::nullopt;
}

Value Builder::ShiftByHalves(Op op, const Value& a, unsigned count) {
  const Value low = Half(a, 0);
  const Value high = Half(a, 1);
  const auto left = [&](const Value& x, unsigned n) { return Apply(Op::kShiftLeft, x, n); };
  const auto right = [&](const Value& x, unsigned n) { return Apply(Op::kShiftRight, x, n); };
  if (op == Op::kShiftLeft) {
    if (count >= 32) return Pair(a.type, Value::U32(0), left(low, count - 32));
    if (ExtendsSign(low, high)) {
      return Pair(a.type, left(low, count), right(Resize(low, pcode::kI32), 32 - count));
    }
    return Pair(a.type, left(low, count),
                Apply(Op::kOr, left(high, count), right(low, 32 - count)));
  }
  const Value top = IsSigned(a.type) ? Resize(high, pcode::kI32) : high;
  if (count >= 32) return Resize(right(top, count - 32), a.type);
  return Pair(a.type, Apply(Op::kOr, right(low, count), left(high, 32 - count)), right(top, count));
}

// Registers hold the halves of a 64-bit value apart, so these are quicker without joining them.
std::optional<Value> Builder::ByHalves(Op op, const Value& a, const Value& b) {
  if (Shifts(op)) {
    return b.kind == Value::kKnown ? std::optional(ShiftByHalves(op, a, b.bits)) : std::nullopt;
  }
  const Value a0 = Half(a, 0), a1 = Half(a, 1), b0 = Half(b, 0), b1 = Half(b, 1);
  if (op == Op::kMultiply && ExtendsSign(a0, a1) && ExtendsSign(b0, b1)) {
    return Map(a.type, {a0, b0}, [&](Scalars x) {
      const auto extend = [&](llvm::Value* v) { return ir.CreateAShr(ir.CreateShl(v, 32), 32); };
      return ir.CreateMul(extend(x[0]), extend(x[1]));
    });
  }
  // A double's sign is mostly changed between two operations that need it joined.
  if (op == Op::kXor && b.Is(uint64_t{1} << 63) && a0.kind == Value::kVarying &&
      a1.kind == Value::kVarying && UndoesSplit(a0.parts.front(), a1.parts.front())) {
    return std::nullopt;
  }
  if (IsBitwise(op)) return Pair(a.type, Apply(op, a0, b0), Apply(op, a1, b1));
  if (op == Op::kAdd || op == Op::kSubtract) {
    const Value low = Apply(op, a0, b0);
    const Value carry = op == Op::kAdd ? Apply(Op::kLess, low, a0) : Apply(Op::kLess, a0, b0);
    return Pair(a.type, low, Apply(op, Apply(op, a1, b1), Resize(carry, pcode::kU32)));
  }
  if (op == Op::kEqual || op == Op::kNotEqual) {
    return Apply(op, Apply(Op::kOr, Apply(Op::kXor, a0, b0), Apply(Op::kXor, a1, b1)), 0);
  }
  return std::nullopt;
}

Value Builder::Apply(Op op, const Value& a, const Value& b) {
  const Value second =
      Shifts(op) ? Apply(Op::kAnd, Resize(b, pcode::kU32), ContainerBits(a.type) - 1) : b;
  if (std::optional<Value> same = Identity(op, a, second)) return *same;
  const Type result = Compares(op) ? pcode::kBool : a.type;
  if (a.type.bits == 64 && (a.kind == Value::kVarying || b.kind == Value::kVarying)) {
    if (std::optional<Value> halved = ByHalves(op, a, second)) return *halved;
  }
  if (a.type == pcode::kBool && (a.kind == Value::kVarying || b.kind == Value::kVarying)) {
    if (op == Op::kNotEqual) return Apply(Op::kXor, a, b);
    if (op == Op::kEqual) return Not(Apply(Op::kXor, a, b));
    const Value::Parts left = Chunks(a);
    const Value::Parts right = Chunks(b);
    Value::Parts parts;
    for (auto [x, y] : llvm::zip(left, right)) parts.push_back(EmitBinary(ir, op, false, x, y));
    return Varying(result, std::move(parts));
  }
  return Map(result, {a, second},
             [&](Scalars x) { return EmitBinary(ir, op, IsSigned(a.type), x[0], x[1]); });
}

// Refills the container above a narrow type's bits.
Value Builder::Narrowed(Value value) {
  const Type type = value.type;
  const unsigned spare = ContainerBits(type) - type.bits;
  if (spare == 0) return value;
  return Map(type, {value}, [&](Scalars x) {
    return IsSigned(type) ? ir.CreateAShr(ir.CreateShl(x[0], spare), spare)
                          : ir.CreateAnd(x[0], LowBits(type.bits));
  });
}

Value Builder::ByteDot(const Value& a, const Value& b) {
  const auto emit = [&](Scalars x) {
    return HostInstruction("vpmaddwd", HostInstruction("vpmaddubsw", x[0], x[1]),
                           llvm::ConstantInt::get(ChunkType(), 0x10001));
  };
  return Map(pcode::kU32, {a, b}, emit, /*vectors_only=*/true);
}

Value Builder::CountOrReverse(Op op, const Value& a) {
  return Map(a.type, {a}, [&](Scalars x) -> llvm::Value* {
    if (op == Op::kPopcount) return ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, x[0]);
    if (op == Op::kReverseBits) return ir.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, x[0]);
    return ir.CreateBinaryIntrinsic(
        op == Op::kLeadingZeros ? llvm::Intrinsic::ctlz : llvm::Intrinsic::cttz, x[0],
        ir.getFalse());
  });
}

Value Builder::Select(const Value& condition, const Value& yes, const Value& no) {
  if (condition.kind == Value::kKnown) return condition.bits != 0 ? yes : no;
  if (yes == no) return yes;
  if (std::max({condition.kind, yes.kind, no.kind}) != Value::kVarying) {
    return Uniform(yes.type, ir.CreateSelect(Scalar(condition), Scalar(yes), Scalar(no)));
  }
  if (yes.type == pcode::kBool) {
    return Apply(Op::kOr, Apply(Op::kAnd, condition, yes), Apply(Op::kAnd, Not(condition), no));
  }
  const Value::Parts conditions = Chunks(condition);
  Value::Parts parts = Chunks(yes);
  const Value::Parts others = Chunks(no);
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = Blend(conditions[i % conditions.size()], parts[i], others[i]);
  }
  return Varying(yes.type, std::move(parts));
}

Value Builder::Resize(const Value& value, Type to) {
  const Type from = value.type;
  if (from == to) return value;
  const unsigned from_container = ContainerBits(from);
  const unsigned to_container = ContainerBits(to);
  const bool fits = IsSigned(from) == IsSigned(to) ? from.bits <= to.bits
                                                   : !IsSigned(from) && from.bits < to.bits;
  Value result = value;
  if (from_container == to_container && (fits || to.bits == to_container)) {
    result.type = to;
    return result;
  }

  if (to == pcode::kBool) return Apply(Op::kNotEqual, Apply(Op::kAnd, value, 1), 0);
  if (value.kind != Value::kVarying) {
    result = Uniform(to, ir.CreateIntCast(Scalar(value), ContainerOf(to), IsSigned(from)));
  } else if (to_container == 64) {
    const Value low = Resize(value, IsSigned(from) ? pcode::kI32 : pcode::kU32);
    return Pair(to, low, IsSigned(from) ? Apply(Op::kShiftRight, low, 31) : Value::U32(0));
  } else if (from_container == 64) {
    return Resize(Half(value, 0), to);
  } else if (from_container == 1) {
    for (llvm::Value*& part : result.parts) {
      part = HasMaskRegisters() ? ir.CreateZExt(part, ChunkType()) : ir.CreateNeg(part);
    }
  }
  result.type = to;
  return fits ? result : Narrowed(result);
}

}  // namespace wavejit::jit::x86
