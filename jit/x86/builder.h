#pragma once

#include <array>

#include "jit/x86/host.h"
#include "jit/x86/value.h"
#include "llvm/IR/IRBuilder.h"

namespace wavejit::jit::x86 {

// Emits one function's operations on values, each at the cheapest level that its operands allow.
class Builder {
 public:
  using Scalars = llvm::ArrayRef<llvm::Value*>;
  // Emits one operation on scalars or on host vectors.
  using Emit = llvm::function_ref<llvm::Value*(Scalars)>;

  Builder(llvm::LLVMContext& context, const Geometry& geometry) : ir(context), geometry(geometry) {}

  // builder.cpp: moving between levels and types.
  llvm::IntegerType* ContainerOf(Type type) { return ir.getIntNTy(ContainerBits(type)); }
  llvm::FixedVectorType* ChunkType();

  Value Uniform(Type type, llvm::Value* scalar);
  Value Varying(Type type, Value::Parts parts);
  llvm::Value* Scalar(const Value& value);
  Value::Parts Chunks(const Value& value);
  Value Half(const Value& value, unsigned which);
  Value Pair(Type type, const Value& low, const Value& high);
  // The value as u32s, as memory has it. A varying bool is all ones or zeros.
  std::vector<Value> Dwords(const Value& value);
  Value FromDwords(Type type, llvm::ArrayRef<Value> dwords);
  // Interleaves two chunks within each 128 bits, giving i64s, and the reverse.
  std::array<llvm::Value*, 2> Join(llvm::Value* low, llvm::Value* high);
  std::array<llvm::Value*, 2> Split(llvm::Value* front, llvm::Value* back);
  // Applies `emit` to each chunk, or to scalars if no operand varies and `vectors_only` is off. If
  // any operand or the result has 64 bits, all are given and taken as vectors of i64.
  Value Map(Type result, llvm::ArrayRef<Value> operands, Emit emit, bool vectors_only = false);

  // integers.cpp
  Value Apply(Op op, const Value& a, const Value& b);
  Value Apply(Op op, const Value& a, uint64_t b) { return Apply(op, a, Value::Known(a.type, b)); }
  Value ByteDot(const Value& a, const Value& b);
  Value CountOrReverse(Op op, const Value& a);
  Value Not(const Value& a) { return Apply(Op::kXor, a, UINT64_MAX); }
  Value Select(const Value& condition, const Value& yes, const Value& no);
  // Between integers, or from a bool. A float counts as its bits.
  Value Resize(const Value& value, Type to);

  // lanes.cpp
  Type MaskType() const { return Type::Unsigned(geometry.wave_size); }
  Value AllLanes() const {
    return Value::Known(MaskType(), UINT64_MAX >> (64 - geometry.wave_size));
  }
  // A chunk of bools is a mask register with AVX-512, and dwords of all ones or zeros with AVX2.
  bool HasMaskRegisters() const { return geometry.chunk_lanes == 16; }
  llvm::Value* BoolChunk(llvm::Value* comparison);
  llvm::Value* Blend(llvm::Value* bools, llvm::Value* yes, llvm::Value* no);
  void StoreMasked(llvm::Value* data, llvm::Value* address, llvm::Value* bools);
  Value Known(Type type, llvm::ArrayRef<uint64_t> lanes);
  Value Lane();
  Value Ballot(const Value& condition);
  Value InAnyLane(const Value& condition);
  Value LaneBit(const Value& mask);
  Value Permute(const Value& value, const Value& lane);
  llvm::Value* PermuteChunk(llvm::Value* chunk, llvm::Value* indices);

  // builder.cpp: memory and control.
  // The same value, which LLVM cannot see through.
  llvm::Value* InRegister(llvm::Value* scalar);
  // A host instruction from two chunks to one, which LLVM has only for some widths.
  llvm::Value* HostInstruction(const char* mnemonic, llvm::Value* a, llvm::Value* b);
  llvm::Value* At(llvm::Value* base, uint64_t bytes);
  // The function's one buffer of this name.
  llvm::Value* StackBytes(const char* name, unsigned bytes);
  llvm::Value* ConstantTable(llvm::ArrayRef<uint32_t> dwords);
  Value LoadRow(llvm::Value* address, bool is_volatile = false);
  void StoreRow(const Value& dword, llvm::Value* address);
  // The other lanes are written too, with the values that they had.
  void BlendIntoRow(const Value& dword, llvm::Value* address, const Value& active);
  llvm::BasicBlock* NewBlock(const char* name);
  void BranchUnlikely(llvm::Value* condition, llvm::BasicBlock* rare, llvm::BasicBlock* usual);

  llvm::IRBuilder<> ir;
  const Geometry geometry;
  // LLVM may then swap operands, and so folds loads into them and schedules them better.
  bool takes_any_nan = false;

 private:
  std::optional<Value> Identity(Op op, const Value& a, const Value& b);
  std::optional<Value> ByHalves(Op op, const Value& a, const Value& b);
  Value ShiftByHalves(Op op, const Value& a, unsigned count);
  // Whether joining the two chunks costs nothing.
  bool UndoesSplit(llvm::Value* low, llvm::Value* high) const;
  Value Narrowed(Value value);

  llvm::StringMap<llvm::Value*> stack_;
};

}  // namespace wavejit::jit::x86
