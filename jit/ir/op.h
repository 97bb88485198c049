#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/pcode/tree.h"

namespace wavejit::jit::ir {

// Comments list an operation's operands, then what its `immediate` holds after a #.
enum class Op : uint8_t {
  // Leaves. They cost so little that each user computes them again.
  kConstant,       // #bits
  kLanes,          // A constant for each lane.
  kInput,          // #Input. A pattern's slot holds what follows from these alone.
  kAddress,        // #distance of an instruction from the region's first
  kLaunchWord,     // #place in GroupFrame::words
  kLaunchPointer,  // #place. It points to the arguments, the packet or the queue.
  kGroupWord,      // #place
  kLdsBytes,
  kWaveIndex,  // #highest
  kFirstId,    // #possible bits of the packed work-item id in lane 0

  // Arithmetic. It has no effect and cannot fail, so it floats until the last passes place it.
  // Integers are unsigned unless `from` is signed. A shift takes its count modulo the width.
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
  kMin,
  kMax,
  kEqual,
  kLess,
  kOpaque,   // False once its operand is constant. A pass makes the rest true.
  kCarry,    // Whether the sum wraps.
  kByteDot,  // Of unsigned and signed bytes. The first are at most 128, so pairs fit 16 bits.
  kPopcount,
  kLeadingZeros,
  kTrailingZeros,
  kReverseBits,
  kExtend,
  kLow,
  kHigh,
  kPair,    // low, high
  kSelect,  // condition, yes, no
  // These read their operands as `from`. #rounding
  kFloatAdd,
  kFloatSubtract,
  kFloatMultiply,
  kFloatDivide,
  kFma,
  kSqrt,
  kFloor,
  kCeil,
  kTrunc,
  kWholePart,  // As an i32. It is anything if that does not fit.
  kRoundEven,
  kFloatEqual,
  kFloatNotEqual,
  kFloatLess,
  kFloatLessOrEqual,
  kConvert,
  kBallot,
  kLaneBit,
  kPermute,  // value, lane
  // condition, quick, general. Both agree in a lane where the condition is false. Once the node is
  // placed, a body yields `general`.
  kRarely,

  // These stay in their block, for as long as something uses them.
  kPhi,          // One for each predecessor. #a number that phis of one register share
  kParameter,    // #place among its body's
  kResult,       // owner #place
  kReadScalar,   // offset in bytes #register
  kReadVector,   // Likewise.
  kItemIds,      // Packed, as a wave finds them in v0.
  kIf,           // condition. Its results are what either body yields.
  kMatmul,       // See MatmulOperands.
  kReaches,      // address, bytes, site #Transfer. Whether the site's mapping has them.
  kRegularLoad,  // See RegularOperand. #Transfer

  // Effects. They keep their order.
  kWriteScalar,   // offset, value #register
  kWriteVector,   // offset, lanes, dwords... #register
  kLoad,          // See AccessOperand. #Transfer
  kStore,         // Likewise.
  kAtomic,        // Likewise. Its body makes the new value from the old one and a lane's two.
  kScalarLoad,    // Likewise, with a bool for the lanes.
  kRegularStore,  // See RegularOperand. #Transfer
  kRepeat,        // count. Its body has the counter.
  kClock,
  kSetMode,
  kPoll,
  kRelease,      // No store passes it.
  kFault,        // condition, pc, count #Stop
  kCall,         // count #place among the region's called instructions
  kBurn,         // count of instructions
  kApproximate,  // #place in InstructionSet::approximate()
  kMiss,         // pc, site, whether the lanes were regular

  // Terminators. A count is of the instructions that have not been burnt.
  kJump,
  kBranch,   // condition
  kLoop,     // pc. A jump, before which a wave that is out of fuel is suspended.
  kSuspend,  // pc #Stop. The wave goes on at the successor, in a later turn.
  kLeave,    // pc, count #Stop
  kLink,     // pc, count #whether it goes back. A pattern jumps to that block.
  kNext,     // A pattern goes on to the next slot.
  kYield,    // results...
};

constexpr bool IsLeaf(Op op) { return op < Op::kAdd; }
constexpr bool Floats(Op op) { return op < Op::kPhi; }
constexpr bool IsInteger(Op op) { return op >= Op::kAdd && op <= Op::kSelect; }
constexpr bool IsFloat(Op op) { return op >= Op::kFloatAdd && op <= Op::kConvert; }
constexpr bool IsBitwise(Op op) { return op >= Op::kAnd && op <= Op::kXor; }
constexpr bool IsTerminator(Op op) { return op >= Op::kJump; }

struct OpInfo {
  std::string_view name;
  uint8_t operands = 0;  // At least.
  uint8_t latency = 1;   // Roughly, in a host's cycles.
  pcode::Op meaning = pcode::Op::kUnsupported;
};

const OpInfo& InfoOf(Op op);
std::optional<Op> OpNamed(std::string_view name);
// The arithmetic that has this meaning.
Op OpFor(pcode::Op meaning, bool on_floats);

// The result of an integer operation whose first operand has `width` bits.
uint64_t Evaluate(Op op, unsigned width, bool is_signed, uint64_t a, uint64_t b, uint64_t c);

constexpr uint64_t LowBits(unsigned count) { return count == 0 ? 0 : UINT64_MAX >> (64 - count); }

}  // namespace wavejit::jit::ir
