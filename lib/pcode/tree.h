#pragma once

#include <cstdint>
#include <vector>

#include "lib/pcode/error.h"
#include "lib/pcode/generation.h"
#include "lib/pcode/type.h"

// Checked pcode: every node has a type, generics are instantiated and loops are unrolled.
namespace wavejit::pcode {

enum class Op : uint8_t {
  // Structure.
  kConstant,    // `value` holds the bits.
  kField,       // `value` is the lowest bit plus 256 times the width.
  kLocal,       // `value` is the slot.
  kSetLocal,    // Likewise.
  kSetElement,  // index, element; `value` is the slot.
  kBlock,
  kIf,
  kCall,
  kArray,
  kElement,  // `value` is the index.
  kReinterpret,
  kWithRounding,
  kSource,
  kIsMadeAs,

  // Arithmetic. Float operations that round have the rounding mode as their last operand.
  kSelect,
  kConvert,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kNegate,
  kMin,
  kMax,
  kMultiplyHigh,
  kByteDot,
  kPopcount,
  kLeadingZeros,
  kTrailingZeros,
  kReverseBits,
  kFma,
  kSqrt,
  kFloor,
  kCeil,
  kTrunc,
  kWholePart,
  kRoundEven,

  // Registers and lanes.
  kSgpr,
  kSetSgpr,
  kVgpr,
  kSetVgpr,
  kLane,
  kBallot,
  kIsOpaque,
  kInNoLane,
  kLaneBit,
  kPermute,
  kAllLanes,
  kMatmul,
  kMatmulBy,  // The arrays, count, step; slots from `value` hold the step's a, b and c.

  // Memory. The first operand of the first three is the space.
  kLoad,    // space, address, offset
  kStore,   // space, address, offset, value
  kAtomic,  // space, address, offset, x, y, update; slots from `value` hold old, x and y.
  kScalarLoad,
  kPoll,
  kWaitFor,
  kCountedBy,
  kMarkAtomic,
  kRepeat,  // count, body; `value` is the counter's slot.

  // Control.
  kPc,
  kNextPc,
  kMode,
  kClock,
  kJump,
  kSetMode,
  kEndWave,
  kBarrierWait,
  kYieldWave,
  kTrap,
  kUnsupported,
};

// Whether it touches neither the wave's registers nor memory.
inline bool OnlyComputes(Op op) {
  return op <= Op::kRoundEven || op == Op::kMode || op == Op::kInNoLane || op == Op::kIsOpaque;
}

struct Function;

struct Node {
  Op op;
  Type type;
  uint64_t value = 0;
  std::vector<const Node*> operands;
  const Function* callee = nullptr;
  const Location* where = nullptr;

  BitRange field() const {
    return {static_cast<unsigned>(value % 256), static_cast<unsigned>(value / 256)};
  }
};

// A call's operands fill the first slots.
struct Function {
  const Node* body = nullptr;
  unsigned slots = 0;
  const FunctionDecl* traced = nullptr;  // Its declaration, if that says so.
};

// One instruction in one encoding. Its slots hold the inputs, the outputs, then its variables.
struct Semantics {
  const Definition* definition = nullptr;
  const Encoding* encoding = nullptr;
  const Node* fetch = nullptr;
  const Node* body = nullptr;
  const Node* store = nullptr;
  unsigned slots = 0;
  Type result;  // Of its first output.
};

}  // namespace wavejit::pcode
