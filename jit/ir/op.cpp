#include "jit/ir/op.h"

#include <algorithm>
#include <bit>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace wavejit::jit::ir {
namespace {

using Meaning = pcode::Op;

constexpr OpInfo kInfos[] = {
    {"constant"},
    {"lanes"},
    {"input"},
    {"address"},
    {"launch_word"},
    {"launch_pointer"},
    {"group_word"},
    {"lds_bytes"},
    {"wave_index"},
    {"first_id"},
    {"add", 2, 1, Meaning::kAdd},
    {"sub", 2, 1, Meaning::kSubtract},
    {"mul", 2, 4, Meaning::kMultiply},
    {"div", 2, 20, Meaning::kDivide},
    {"rem", 2, 20, Meaning::kRemainder},
    {"and", 2, 1, Meaning::kAnd},
    {"or", 2, 1, Meaning::kOr},
    {"xor", 2, 1, Meaning::kXor},
    {"shl", 2, 1, Meaning::kShiftLeft},
    {"shr", 2, 1, Meaning::kShiftRight},
    {"min", 2, 1, Meaning::kMin},
    {"max", 2, 1, Meaning::kMax},
    {"eq", 2, 1, Meaning::kEqual},
    {"lt", 2, 1, Meaning::kLess},
    {"opaque", 1, 1},
    {"carry", 2, 2},
    {"byte_dot", 2, 6, Meaning::kByteDot},
    {"popcount", 1, 6, Meaning::kPopcount},
    {"leading_zeros", 1, 8, Meaning::kLeadingZeros},
    {"trailing_zeros", 1, 8, Meaning::kTrailingZeros},
    {"reverse_bits", 1, 4, Meaning::kReverseBits},
    {"extend", 1},
    {"low", 1, 0},
    {"high", 1, 0},
    {"pair", 2, 0},
    {"select", 3},
    {"fadd", 2, 3, Meaning::kAdd},
    {"fsub", 2, 3, Meaning::kSubtract},
    {"fmul", 2, 3, Meaning::kMultiply},
    {"fdiv", 2, 11, Meaning::kDivide},
    {"fma", 3, 4, Meaning::kFma},
    {"sqrt", 1, 14, Meaning::kSqrt},
    {"floor", 1, 4, Meaning::kFloor},
    {"ceil", 1, 4, Meaning::kCeil},
    {"trunc", 1, 4, Meaning::kTrunc},
    {"whole_part", 1, 4, Meaning::kWholePart},
    {"round_even", 1, 4, Meaning::kRoundEven},
    {"feq", 2, 2, Meaning::kEqual},
    {"fne", 2, 2, Meaning::kNotEqual},
    {"flt", 2, 2, Meaning::kLess},
    {"fle", 2, 2, Meaning::kLessOrEqual},
    {"convert", 1, 5, Meaning::kConvert},
    {"ballot", 1},
    {"lane_bit", 1},
    {"permute", 2},
    {"rarely", 2, 0},
    {"phi"},
    {"parameter"},
    {"result", 1},
    {"read_scalar", 1},
    {"read_vector", 1},
    {"item_ids"},
    {"if", 1},
    {"matmul", 1},
    {"reaches", 3},
    {"regular_load", 6},
    {"write_scalar", 2},
    {"write_vector", 3},
    {"load", 6},
    {"store", 7},
    {"atomic", 8},
    {"scalar_load", 6},
    {"regular_store", 7},
    {"repeat", 1},
    {"clock"},
    {"set_mode", 1},
    {"poll"},
    {"release"},
    {"fault", 3},
    {"call", 1},
    {"burn", 1},
    {"approximate"},
    {"miss", 3},
    {"jump"},
    {"branch", 1},
    {"loop", 1},
    {"suspend", 1},
    {"leave", 2},
    {"link", 2},
    {"next"},
    {"yield"},
};
static_assert(std::size(kInfos) == static_cast<size_t>(Op::kYield) + 1);

}  // namespace

const OpInfo& InfoOf(Op op) { return kInfos[static_cast<size_t>(op)]; }

std::optional<Op> OpNamed(std::string_view name) {
  const OpInfo* found = std::ranges::find(kInfos, name, &OpInfo::name);
  if (found == std::end(kInfos)) return std::nullopt;
  return static_cast<Op>(found - kInfos);
}

Op OpFor(pcode::Op meaning, bool on_floats) {
  const OpInfo* first = &InfoOf(on_floats ? Op::kFloatAdd : Op::kAdd);
  return static_cast<Op>(std::ranges::find(first, std::end(kInfos), meaning, &OpInfo::meaning) -
                         kInfos);
}

uint64_t Evaluate(Op op, unsigned width, bool is_signed, uint64_t a, uint64_t b, uint64_t c) {
  __extension__ using Exact = __int128;
  const auto exact = [&](uint64_t bits) {
    return is_signed ? Exact{llvm::SignExtend64(bits, width)} : Exact{bits};
  };
  const uint64_t all = LowBits(width);
  switch (op) {
    case Op::kAdd:
      return (a + b) & all;
    case Op::kSubtract:
      return (a - b) & all;
    case Op::kMultiply:
      return a * b & all;
    case Op::kDivide:
      return b == 0 ? 0 : exact(a) / exact(b) & all;
    case Op::kRemainder:
      return b == 0 ? 0 : exact(a) % exact(b) & all;
    case Op::kAnd:
      return a & b;
    case Op::kOr:
      return a | b;
    case Op::kXor:
      return a ^ b;
    case Op::kShiftLeft:
      return a << b % width & all;
    case Op::kShiftRight:
      return exact(a) >> b % width & all;
    case Op::kMin:
      return exact(a) < exact(b) ? a : b;
    case Op::kMax:
      return exact(a) < exact(b) ? b : a;
    case Op::kEqual:
      return a == b ? 1 : 0;
    case Op::kLess:
      return exact(a) < exact(b) ? 1 : 0;
    case Op::kCarry:
      return b > all - a ? 1 : 0;
    case Op::kOpaque:
      return 0;
    case Op::kByteDot: {
      uint64_t sum = 0;
      for (unsigned at = 0; at < 32; at += 8)
        sum += (a >> at & 0xff) * llvm::SignExtend64<8>(b >> at);
      return sum & all;
    }
    case Op::kPopcount:
      return std::popcount(a);
    case Op::kLeadingZeros:
      return std::countl_zero(a) - (64 - width);
    case Op::kTrailingZeros:
      return a == 0 ? width : std::countr_zero(a);
    case Op::kReverseBits:
      return llvm::reverseBits(a) >> (64 - width);
    case Op::kExtend:
      return exact(a);
    case Op::kLow:
      return a & UINT32_MAX;
    case Op::kHigh:
      return a >> 32;
    case Op::kPair:
      return a | b << 32;
    case Op::kSelect:
      return a != 0 ? b : c;
    default:
      llvm_unreachable("not an integer operation");
  }
}

}  // namespace wavejit::jit::ir
