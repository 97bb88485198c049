#include "jit/lower/fold.h"

#include <bit>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace wavejit::jit {
namespace {

uint64_t Compute(Op op, Type type, uint64_t a, uint64_t b, uint64_t c) {
  __extension__ using Exact = __int128;
  const auto exact = [&](uint64_t bits) {
    return IsSigned(type) ? Exact{llvm::SignExtend64(bits, type.bits)} : Exact{bits};
  };
  const uint64_t own_bits = a & LowBits(type.bits);
  const unsigned shift = b % ContainerBits(type == pcode::kBool ? pcode::kU32 : type);
  switch (op) {
    case Op::kSelect:
      return a != 0 ? b : c;
    case Op::kConvert:
      return exact(a);
    case Op::kAdd:
      return a + b;
    case Op::kSubtract:
      return a - b;
    case Op::kMultiply:
      return a * b;
    case Op::kDivide:
      return b == 0 ? 0 : exact(a) / exact(b);
    case Op::kRemainder:
      return b == 0 ? 0 : exact(a) % exact(b);
    case Op::kAnd:
      return a & b;
    case Op::kOr:
      return a | b;
    case Op::kXor:
      return a ^ b;
    case Op::kShiftLeft:
      return a << shift;
    case Op::kShiftRight:
      return exact(a) >> shift;
    case Op::kEqual:
      return a == b ? 1 : 0;
    case Op::kNotEqual:
      return a != b ? 1 : 0;
    case Op::kLess:
      return exact(a) < exact(b) ? 1 : 0;
    case Op::kLessOrEqual:
      return exact(a) <= exact(b) ? 1 : 0;
    case Op::kMin:
      return exact(a) < exact(b) ? a : b;
    case Op::kMax:
      return exact(a) < exact(b) ? b : a;
    case Op::kPopcount:
      return std::popcount(own_bits);
    case Op::kLeadingZeros:
      return std::countl_zero(own_bits) - (64 - type.bits);
    case Op::kTrailingZeros:
      return own_bits == 0 ? type.bits : std::countr_zero(own_bits);
    case Op::kReverseBits:
      return llvm::reverseBits(own_bits) >> (64 - type.bits);
    default:
      llvm_unreachable("not an integer operation");
  }
}

}  // namespace

uint64_t Wrap(Type type, uint64_t bits) {
  if (!IsSigned(type)) return bits & LowBits(type.bits);
  return llvm::SignExtend64(bits, type.bits) & LowBits(ContainerBits(type));
}

uint64_t Fold(Operation operation, uint64_t a, uint64_t b, uint64_t c) {
  return Wrap(operation.result, Compute(operation.op, operation.operand, a, b, c));
}

}  // namespace wavejit::jit
