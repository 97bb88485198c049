#include "compiler/ir/composites.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

namespace wavejit::compiler {
namespace {

Value* Resized(Builder& b, Value* value, unsigned bits, bool has_sign = false) {
  return b.CreateIntCast(value, value->getType()->getWithNewBitWidth(bits), has_sign);
}

Value* FunnelShift(Builder& b, bool is_left, Value* high, Value* low, Value* count) {
  const unsigned bits = BitsOf(count);
  count = std::has_single_bit(bits) ? b.CreateAnd(count, bits - 1)
                                    : b.CreateURem(count, IntegerLike(count, bits));
  if (bits == 32 && is_left && llvm::isa<llvm::ConstantInt>(count) && count != b.getInt32(0)) {
    return Apply(b, Intrinsic::fshr, {high, low, b.CreateSub(b.getInt32(32), count)});
  }
  // Two shifts, so that a count of 0 takes nothing from the other operand.
  Value* rest = b.CreateSub(IntegerLike(count, bits - 1), count);
  if (is_left)
    return b.CreateOr(b.CreateShl(high, count), b.CreateLShr(b.CreateLShr(low, 1), rest));
  return b.CreateOr(b.CreateShl(b.CreateShl(high, 1), rest), b.CreateLShr(low, count));
}

Value* SwapBytes(Builder& b, Value* value) {
  Value* swapped = IntegerLike(value, 0);
  for (unsigned at = 0; at < BitsOf(value); at += 8) {
    Value* byte = b.CreateAnd(b.CreateLShr(value, at), 255);
    swapped = b.CreateOr(swapped, b.CreateShl(byte, BitsOf(value) - 8 - at));
  }
  return swapped;
}

// ctpop, ctlz, cttz or bitreverse, by way of the same on 32 bits.
Value* OnWords(Builder& b, Intrinsic::ID id, Value* value) {
  const unsigned bits = BitsOf(value);
  const unsigned container = bits <= 32 ? 32 : 64;
  Value* wide = Resized(b, value, container);
  const auto of_word = [&](Value* word) {
    if (id == Intrinsic::ctpop || id == Intrinsic::bitreverse) return Apply(b, id, word);
    return b.CreateSelect(b.CreateIsNull(word), IntegerLike(word, 32),
                          Apply(b, id, {word, b.getTrue()}));
  };
  Value* low = Resized(b, wide, 32);
  Value* result = Resized(b, of_word(low), container);
  if (container == 64) {
    Value* high = Resized(b, b.CreateLShr(wide, 32), 32);
    Value* of_high = Resized(b, of_word(high), 64);
    Value* sum = b.CreateAdd(result, of_high);
    result = id == Intrinsic::ctpop  ? sum
             : id == Intrinsic::ctlz ? b.CreateSelect(b.CreateIsNull(high), sum, of_high)
             : id == Intrinsic::cttz ? b.CreateSelect(b.CreateIsNull(low), sum, result)
                                     : b.CreateOr(b.CreateShl(result, 32), of_high);
  }
  if (id == Intrinsic::ctlz) result = b.CreateSub(result, IntegerLike(result, container - bits));
  if (id == Intrinsic::cttz)
    result = Apply(b, Intrinsic::umin, {result, IntegerLike(result, bits)});
  if (id == Intrinsic::bitreverse) result = b.CreateLShr(result, container - bits);
  return Resized(b, result, bits);
}

Value* Overflows(Builder& b, const llvm::BinaryOpIntrinsic& call, Value* result) {
  Value* x = call.getLHS();
  Value* y = call.getRHS();
  const bool adds = call.getBinaryOp() == Instruction::Add;
  if (call.getBinaryOp() != Instruction::Mul) {
    if (!call.isSigned()) return adds ? b.CreateICmpULT(result, x) : b.CreateICmpULT(x, y);
    return b.CreateIsNeg(b.CreateAnd(b.CreateXor(x, result), b.CreateXor(y, adds ? result : x)));
  }
  // Past 32 bits this is a type that Flatten refuses by name.
  const unsigned bits = 2 * BitsOf(x);
  const auto wide = [&](Value* value) { return Resized(b, value, bits, call.isSigned()); };
  return b.CreateICmpNE(b.CreateMul(wide(x), wide(y)), wide(result));
}

Value* Checked(Builder& b, const llvm::BinaryOpIntrinsic& call) {
  Value* result = b.CreateBinOp(call.getBinaryOp(), call.getLHS(), call.getRHS());
  Value* overflows = Overflows(b, call, result);
  if (llvm::isa<llvm::WithOverflowInst>(call)) {
    Value* both = b.CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0);
    return b.CreateInsertValue(both, overflows, 1);
  }
  const unsigned sign = BitsOf(result) - 1;
  Value* limit = IntegerLike(result, call.getBinaryOp() == Instruction::Add ? UINT64_MAX : 0);
  if (call.isSigned()) {
    limit = b.CreateXor(b.CreateAShr(call.getLHS(), sign), (uint64_t{1} << sign) - 1);
  }
  return b.CreateSelect(overflows, limit, result);
}

// Null if the call stays.
Value* Expanded(Builder& b, llvm::IntrinsicInst& call) {
  const Values in = InputsOf(call);
  if (in.empty() || !in[0]->getType()->isIntOrIntVectorTy() || BitsOf(in[0]) > 64) return nullptr;
  if (const auto* checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call)) {
    return Checked(b, *checked);
  }
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::abs:
      return Apply(b, Intrinsic::smax, {in[0], b.CreateNeg(in[0])});
    case Intrinsic::fshl:
    case Intrinsic::fshr:
      if (id == Intrinsic::fshr && BitsOf(&call) == 32) return nullptr;
      return FunnelShift(b, id == Intrinsic::fshl, in[0], in[1], in[2]);
    case Intrinsic::bswap:
      return SwapBytes(b, in[0]);
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::bitreverse:
      return OnWords(b, id, in[0]);
    case Intrinsic::scmp:
    case Intrinsic::ucmp: {
      const auto less = llvm::CmpIntrinsic::getLTPredicate(id);
      return b.CreateSelect(b.CreateICmp(less, in[0], in[1]), IntegerLike(&call, UINT64_MAX),
                            b.CreateZExt(b.CreateICmpNE(in[0], in[1]), call.getType()));
    }
    default:
      return nullptr;
  }
}

// These become loops, so they cannot wait for selection as narrower ones do.
void ExpandWideDivisions(llvm::Function& kernel) {
  std::vector<llvm::BinaryOperator*> divisions;
  for (Instruction& each : llvm::instructions(kernel)) {
    if (each.isIntDivRem() && each.getType()->isIntegerTy() && BitsOf(&each) > 32 &&
        BitsOf(&each) <= 64) {
      divisions.push_back(llvm::cast<llvm::BinaryOperator>(&each));
    }
  }
  for (llvm::BinaryOperator* division : divisions) {
    if (division->getOpcode() == Instruction::URem || division->getOpcode() == Instruction::SRem) {
      llvm::expandRemainderUpTo64Bits(division);
    } else {
      llvm::expandDivisionUpTo64Bits(division);
    }
  }
}

bool ExpandBlockOperation(llvm::IntrinsicInst& call) {
  const llvm::TargetTransformInfo generic(call.getDataLayout());
  if (auto* move = llvm::dyn_cast<llvm::MemMoveInst>(&call)) {
    return llvm::expandMemMoveAsLoop(move, generic);
  }
  if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call)) llvm::expandMemCpyAsLoop(copy, generic);
  if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&call)) llvm::expandMemSetAsLoop(fill);
  return llvm::isa<llvm::MemIntrinsic>(call);
}

}  // namespace

void ExpandComposites(llvm::Function& kernel) {
  ExpandWideDivisions(kernel);
  std::vector<llvm::IntrinsicInst*> calls;
  for (Instruction& instruction : llvm::instructions(kernel)) {
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) calls.push_back(call);
  }
  for (llvm::IntrinsicInst* call : calls) {
    llvm::IRBuilder<> b(call);
    Value* value = Expanded(b, *call);
    if (value != nullptr) call->replaceAllUsesWith(value);
    if (value != nullptr || ExpandBlockOperation(*call)) call->eraseFromParent();
  }
}

}  // namespace wavejit::compiler
