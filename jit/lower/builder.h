#pragma once

#include <array>
#include <functional>

#include "jit/lower/field_program.h"
#include "jit/lower/traces.h"
#include "jit/lower/value.h"
#include "llvm/IR/IRBuilder.h"

namespace wavejit::jit {

class FieldMerger;
class Progressions;
class WaveLoop;

struct Geometry {
  unsigned wave_size;
  unsigned chunk_lanes;  // How many dwords a host vector holds.
  unsigned vector_registers;
  bool uses_avx512 = false;   // Otherwise a chunk of 16 lanes is split in two after lowering.
  bool is_one_chunk = false;  // Inside a loop over them, where nothing may ask which lane it is.

  unsigned chunks() const { return is_one_chunk ? 1 : wave_size / chunk_lanes; }
};

// The operation of an `and`, `or` or `xor`.
inline Op BitwiseOp(const llvm::BinaryOperator& logic) {
  if (logic.getOpcode() == llvm::Instruction::And) return Op::kAnd;
  return logic.getOpcode() == llvm::Instruction::Or ? Op::kOr : Op::kXor;
}

// Emits one function's operations on values, each at the cheapest level that its operands allow.
class Builder {
 public:
  using Scalars = llvm::ArrayRef<llvm::Value*>;
  // Emits one operation on scalars or on host vectors.
  using Emit = llvm::function_ref<llvm::Value*(Scalars)>;

  Builder(llvm::LLVMContext& context, const Geometry& geometry) : ir(context), geometry(geometry) {}

  // Keeps fields as values of kField, which `load` reads at run time. Otherwise they are known.
  void RecordFields(FieldProgram& program, std::function<llvm::Value*(const Value&)> load);
  Value ReadInput(const Placement& placement, Input input, Type type);
  // Makes a field part of the pattern's key. The value must be known or a field.
  uint64_t Settle(const Value& value);

  // builder.cpp: moving between levels and types.
  llvm::IntegerType* ContainerOf(Type type) { return ir.getIntNTy(ContainerBits(type)); }
  llvm::FixedVectorType* ChunkType();
  Value Zero(Type type);
  Value Uniform(Type type, llvm::Value* scalar);
  Value Varying(Type type, Value::Parts parts);
  llvm::Value* Scalar(const Value& value);
  Value::Parts Chunks(const Value& value);
  Value Half(const Value& value, unsigned which);
  Value Pair(Type type, const Value& low, const Value& high);
  Value Reinterpret(const Value& value, Type to);
  // The value as u32s. One that is narrower is extended with zeros.
  std::vector<Value> Dwords(const Value& value);
  Value FromDwords(Type type, std::vector<Value> dwords);
  // Interleaves two chunks within each 128 bits, giving i64s, and the reverse.
  std::array<llvm::Value*, 2> Join(llvm::Value* low, llvm::Value* high);
  std::array<llvm::Value*, 2> Split(llvm::Value* front, llvm::Value* back);
  // Applies `emit` to each chunk, or to scalars if no operand varies and `vectors_only` is off. If
  // any operand or the result has 64 bits, all are given and taken as vectors of i64.
  Value Map(Type result, llvm::ArrayRef<Value> operands, Emit emit, bool vectors_only = false);

  // integers.cpp
  Value Apply(Op op, const Value& a, const Value& b);
  Value Apply(Op op, const Value& a, uint64_t b) { return Apply(op, a, Value::Known(a.type, b)); }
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
  Value Lane();
  Value Ballot(const Value& condition);
  // A condition that does not vary is taken to hold even if `lanes` is empty.
  Value InNoLane(const Value& condition, const Value& lanes);
  Value LaneBit(const Value& mask);
  Value Permute(const Value& value, const Value& lane);
  llvm::Value* PermuteChunk(llvm::Value* chunk, llvm::Value* indices);

  // builder.cpp: memory and control.
  llvm::Value* At(llvm::Value* base, uint64_t bytes);
  // The function's one buffer of this name.
  llvm::Value* StackBytes(const char* name, unsigned bytes);
  template <typename T>
  llvm::Value* ConstantCopy(const T& object) {
    return ConstantCopy(llvm::ArrayRef(object));
  }
  template <typename T>
  llvm::Value* ConstantCopy(llvm::ArrayRef<T> objects) {
    llvm::GlobalVariable* copy = ir.CreateGlobalString(
        {reinterpret_cast<const char*>(objects.data()), objects.size() * sizeof(T)});
    copy->setAlignment(llvm::Align(alignof(T)));
    return copy;
  }
  Value LoadRow(llvm::Value* address, bool is_volatile = false);
  void StoreRow(const Value& dword, llvm::Value* address);
  // The other lanes are written too, with the values that they had.
  void BlendIntoRow(const Value& dword, llvm::Value* address, const Value& active);
  // The host makes stores in order, so this only restrains the compiler.
  void OrderStores() {
    ir.CreateFence(llvm::AtomicOrdering::Release, llvm::SyncScope::SingleThread);
  }
  llvm::BasicBlock* NewBlock(const char* name);
  void BranchUnlikely(llvm::Value* condition, llvm::BasicBlock* rare, llvm::BasicBlock* usual);

  llvm::IRBuilder<> ir;
  const Geometry geometry;
  Traces traces;
  // These three are set in a shortcut. Without the last, nothing is assumed about a value.
  WaveLoop* loop = nullptr;
  FieldMerger* merger = nullptr;
  Progressions* progressions = nullptr;
  // Leaves scalar float arithmetic as calls, for a loop that may yet be vectorised.
  bool defers_floats = false;

 private:
  // Nothing unless every operand is known or a field.
  std::optional<Value> Early(Operation operation, const Value& a, const Value& b = {},
                             const Value& c = {});
  std::optional<Value> Identity(Op op, const Value& a, const Value& b);
  std::optional<Value> ByHalves(Op op, const Value& a, const Value& b);
  Value ShiftByHalves(Op op, const Value& a, unsigned count);
  // Whether joining the two chunks costs nothing.
  bool UndoesSplit(llvm::Value* low, llvm::Value* high) const;
  Value Narrowed(Value value);

  llvm::StringMap<llvm::Value*> stack_;
  FieldProgram* fields_ = nullptr;
  std::function<llvm::Value*(const Value&)> load_field_;
};

}  // namespace wavejit::jit
