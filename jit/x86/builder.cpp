#include "jit/x86/builder.h"

#include <algorithm>

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

namespace wavejit::jit::x86 {
namespace {

using Mask = llvm::SmallVector<int, 16>;

// Joining and splitting stay within each 128 bits, as the host's cheap shuffles do. So a joined
// vector holds its lanes out of order, which no lane-wise operation minds.
Mask JoinMask(unsigned lanes, unsigned which) {
  Mask mask;
  for (unsigned i = 0; i < lanes; ++i) {
    mask.push_back(static_cast<int>(i / 4 * 4 + which * 2 + i % 4 / 2 + i % 2 * lanes));
  }
  return mask;
}

Mask SplitMask(unsigned lanes, unsigned which) {
  Mask mask;
  for (unsigned i = 0; i < lanes; ++i) {
    mask.push_back(static_cast<int>(i / 4 * 4 + i % 2 * 2 + which + i % 4 / 2 * lanes));
  }
  return mask;
}

// The low half of a split, if both pieces were extended from dwords. LLVM 22 can abort when it has
// to see through the extensions itself.
llvm::Value* SplitExtended(llvm::IRBuilder<>& ir, llvm::Value* front, llvm::Value* back) {
  namespace match = llvm::PatternMatch;
  if (!match::match(front, match::m_ZExt(match::m_Value(front))) ||
      !match::match(back, match::m_ZExt(match::m_Value(back))) ||
      front->getType()->getScalarSizeInBits() != 32) {
    return nullptr;
  }
  Mask mask =
      SplitMask(2 * llvm::cast<llvm::FixedVectorType>(front->getType())->getNumElements(), 0);
  for (int& dword : mask) dword /= 2;
  return ir.CreateShuffleVector(front, back, mask);
}

// The scalar whose halves these are, if there is one.
llvm::Value* WholeOf(const Value& low, const Value& high) {
  namespace match = llvm::PatternMatch;
  llvm::Value* whole = nullptr;
  const bool halves =
      low.kind == Value::kUniform && high.kind == Value::kUniform &&
      match::match(low.parts[0], match::m_Trunc(match::m_Value(whole))) &&
      match::match(high.parts[0], match::m_Trunc(match::m_LShr(match::m_Specific(whole),
                                                               match::m_SpecificInt(32))));
  return halves ? whole : nullptr;
}

}  // namespace

llvm::FixedVectorType* Builder::ChunkType() {
  return llvm::FixedVectorType::get(ir.getInt32Ty(), geometry.chunk_lanes);
}

Value Builder::Uniform(Type type, llvm::Value* scalar) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(scalar)) {
    return {.type = type, .bits = known->getZExtValue()};
  }
  return {.type = type, .kind = Value::kUniform, .parts = {scalar}};
}

Value Builder::Varying(Type type, Value::Parts parts) {
  const auto* first = llvm::dyn_cast<llvm::Constant>(parts.front());
  if (first != nullptr && ContainerBits(type) < 64 && llvm::all_equal(parts)) {
    if (llvm::Constant* splat = first->getSplatValue()) {
      return Uniform(type, ir.CreateTrunc(splat, ContainerOf(type)));
    }
  }
  return {.type = type, .kind = Value::kVarying, .parts = std::move(parts)};
}

llvm::Value* Builder::Scalar(const Value& value) {
  if (value.kind == Value::kKnown) return ir.getIntN(ContainerBits(value.type), value.bits);
  return value.parts.front();
}

Value::Parts Builder::Chunks(const Value& value) {
  if (value.kind == Value::kVarying) return value.parts;
  if (ContainerBits(value.type) == 64) {
    Value::Parts parts = Chunks(Half(value, 0));
    parts.append(Chunks(Half(value, 1)));
    return parts;
  }
  llvm::Value* scalar = Scalar(value);
  if (value.type == pcode::kBool && !HasMaskRegisters())
    scalar = ir.CreateSExt(scalar, ir.getInt32Ty());
  return Value::Parts(geometry.chunks(), ir.CreateVectorSplat(geometry.chunk_lanes, scalar));
}

Value Builder::Half(const Value& value, unsigned which) {
  if (value.kind != Value::kVarying) {
    Value whole = value;
    whole.type = pcode::kU64;
    return Resize(Apply(Op::kShiftRight, whole, uint64_t{32} * which), pcode::kU32);
  }
  const auto* first = value.parts.begin() + size_t{which} * geometry.chunks();
  Value::Parts half(first, first + geometry.chunks());
  llvm::Value* spread = llvm::all_equal(half) ? llvm::getSplatValue(*first) : nullptr;
  return spread != nullptr ? Uniform(pcode::kU32, spread) : Varying(pcode::kU32, std::move(half));
}

Value Builder::Pair(Type type, const Value& low, const Value& high) {
  Value pair;
  if (low.kind == Value::kVarying || high.kind == Value::kVarying) {
    pair = {.kind = Value::kVarying, .parts = Chunks(low)};
    pair.parts.append(Chunks(high));
  } else if (llvm::Value* whole = WholeOf(low, high)) {
    pair = Uniform(type, whole);
  } else {
    const auto widen = [&](const Value& half) {
      return Resize(Resize(half, pcode::kU32), pcode::kU64);
    };
    pair = Apply(Op::kOr, widen(low), Apply(Op::kShiftLeft, widen(high), 32));
  }
  pair.type = type;
  return pair;
}

std::vector<Value> Builder::Dwords(const Value& value) {
  if (ContainerBits(value.type) == 64) return {Half(value, 0), Half(value, 1)};
  if (value.type != pcode::kBool) return {value.As(pcode::kU32)};
  Value::Parts parts = Chunks(value);
  for (llvm::Value*& part : parts) part = ir.CreateSExt(part, ChunkType());
  return {Varying(pcode::kU32, std::move(parts))};
}

Value Builder::FromDwords(Type type, llvm::ArrayRef<Value> dwords) {
  if (ContainerBits(type) == 64) return Pair(type, dwords[0], dwords[1]);
  return type == pcode::kBool && HasMaskRegisters() ? Apply(Op::kLess, dwords[0].As(pcode::kI32), 0)
                                                    : dwords[0].As(type);
}

bool Builder::UndoesSplit(llvm::Value* low, llvm::Value* high) const {
  const auto* split_low = llvm::dyn_cast<llvm::ShuffleVectorInst>(low);
  const auto* split_high = llvm::dyn_cast<llvm::ShuffleVectorInst>(high);
  return split_low != nullptr && split_high != nullptr &&
         llvm::equal(split_low->operand_values(), split_high->operand_values()) &&
         split_low->getShuffleMask().equals(SplitMask(geometry.chunk_lanes, 0)) &&
         split_high->getShuffleMask().equals(SplitMask(geometry.chunk_lanes, 1));
}

std::array<llvm::Value*, 2> Builder::Join(llvm::Value* low, llvm::Value* high) {
  const unsigned lanes = geometry.chunk_lanes;
  auto* wide = llvm::FixedVectorType::get(ir.getInt64Ty(), lanes / 2);
  const bool undoes_split = UndoesSplit(low, high);
  const auto half = [&](unsigned which) {
    return ir.CreateBitCast(undoes_split
                                ? llvm::cast<llvm::User>(low)->getOperand(which)
                                : ir.CreateShuffleVector(low, high, JoinMask(lanes, which)),
                            wide);
  };
  return {half(0), half(1)};
}

std::array<llvm::Value*, 2> Builder::Split(llvm::Value* front, llvm::Value* back) {
  front = ir.CreateBitCast(front, ChunkType());
  back = ir.CreateBitCast(back, ChunkType());
  return {ir.CreateShuffleVector(front, back, SplitMask(geometry.chunk_lanes, 0)),
          ir.CreateShuffleVector(front, back, SplitMask(geometry.chunk_lanes, 1))};
}

Value Builder::Map(Type result, llvm::ArrayRef<Value> operands, Emit emit, bool vectors_only) {
  const auto is_wide = [](const Value& value) { return ContainerBits(value.type) == 64; };
  const bool wide = ContainerBits(result) == 64 || llvm::any_of(operands, is_wide);
  const bool varies =
      llvm::any_of(operands, [](const Value& value) { return value.kind == Value::kVarying; });
  const unsigned lanes = wide ? geometry.chunk_lanes / 2 : geometry.chunk_lanes;
  const auto as_uniform = [&](const Value& value) {
    llvm::Value* scalar = Scalar(value);
    if (wide) scalar = ir.CreateZExt(scalar, ir.getInt64Ty());
    return varies || vectors_only ? ir.CreateVectorSplat(lanes, scalar) : scalar;
  };

  std::array<Value::Parts, 2> arguments;
  for (const Value& operand : operands) {
    arguments[0].push_back(operand.kind == Value::kVarying ? nullptr : as_uniform(operand));
  }
  if (!varies) {
    llvm::Value* scalar = emit(arguments[0]);
    if (vectors_only) scalar = ir.CreateExtractElement(scalar, uint64_t{0});
    return Uniform(result, ir.CreateTrunc(scalar, ContainerOf(result)));
  }

  arguments[1] = arguments[0];
  const unsigned chunks = geometry.chunks();
  llvm::Value* zero = llvm::Constant::getNullValue(ChunkType());
  Value::Parts parts(ContainerBits(result) == 64 ? 2 * chunks : chunks);
  for (unsigned chunk = 0; chunk < chunks; ++chunk) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].kind != Value::kVarying) continue;
      const Value::Parts& from = operands[i].parts;
      arguments[0][i] = from[chunk];
      if (!wide) continue;
      const auto [front, back] =
          Join(from[chunk], is_wide(operands[i]) ? from[chunks + chunk] : zero);
      arguments[0][i] = front;
      arguments[1][i] = back;
    }
    parts[chunk] = emit(arguments[0]);
    if (!wide && result == pcode::kBool) parts[chunk] = BoolChunk(parts[chunk]);
    if (!wide) continue;
    llvm::Value* back = emit(arguments[1]);
    if (ContainerBits(result) == 32 && result != pcode::kBool) {
      if (llvm::Value* dwords = SplitExtended(ir, parts[chunk], back)) {
        parts[chunk] = dwords;
        continue;
      }
    }
    llvm::Type* wide_type = arguments[0].front()->getType();
    const auto [low, high] =
        Split(ir.CreateSExt(parts[chunk], wide_type), ir.CreateSExt(back, wide_type));
    parts[chunk] = result == pcode::kBool && HasMaskRegisters() ? ir.CreateIsNeg(low) : low;
    if (ContainerBits(result) == 64) parts[chunks + chunk] = high;
  }
  return Varying(result, std::move(parts));
}

llvm::Value* Builder::HostInstruction(const char* mnemonic, llvm::Value* a, llvm::Value* b) {
  auto* signature = llvm::FunctionType::get(ChunkType(), {a->getType(), b->getType()}, false);
  llvm::CallInst* call = ir.CreateCall(
      llvm::InlineAsm::get(signature, std::string(mnemonic) + " $2, $1, $0", "=v,v,v", false),
      {a, b});
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  return call;
}

llvm::Value* Builder::InRegister(llvm::Value* scalar) {
  auto* signature = llvm::FunctionType::get(scalar->getType(), {scalar->getType()}, false);
  llvm::CallInst* call =
      ir.CreateCall(llvm::InlineAsm::get(signature, "", "=r,0", false), {scalar});
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  return call;
}

llvm::Value* Builder::At(llvm::Value* base, uint64_t bytes) {
  return bytes == 0 ? base : ir.CreateConstInBoundsGEP1_64(ir.getInt8Ty(), base, bytes);
}

llvm::Value* Builder::StackBytes(const char* name, unsigned bytes) {
  llvm::Value*& buffer = stack_[name];
  if (buffer == nullptr) {
    llvm::BasicBlock& entry = ir.GetInsertBlock()->getParent()->getEntryBlock();
    buffer = llvm::IRBuilder<>(&entry, entry.begin())
                 .CreateAlloca(llvm::ArrayType::get(ir.getInt8Ty(), bytes), nullptr, name);
    llvm::cast<llvm::AllocaInst>(buffer)->setAlignment(llvm::Align(64));
  }
  return buffer;
}

llvm::Value* Builder::ConstantTable(llvm::ArrayRef<uint32_t> dwords) {
  llvm::Constant* data = llvm::ConstantDataArray::get(ir.getContext(), dwords);
  auto* table = new llvm::GlobalVariable(*ir.GetInsertBlock()->getModule(), data->getType(), true,
                                         llvm::GlobalValue::PrivateLinkage, data);
  table->setAlignment(llvm::Align(64));
  return table;
}

Value Builder::LoadRow(llvm::Value* address, bool is_volatile) {
  Value::Parts parts;
  for (uint64_t chunk = 0; chunk < geometry.chunks(); ++chunk) {
    parts.push_back(
        ir.CreateLoad(ChunkType(), At(address, 4 * chunk * geometry.chunk_lanes), is_volatile));
  }
  return Varying(pcode::kU32, std::move(parts));
}

void Builder::BlendIntoRow(const Value& dword, llvm::Value* address, const Value& active) {
  // Being volatile keeps the blend from becoming one of AVX2's slow masked stores.
  const Value old = active.Is(1) ? dword : LoadRow(address, !HasMaskRegisters());
  StoreRow(Select(active, dword, old), address);
}

void Builder::StoreRow(const Value& dword, llvm::Value* address) {
  uint64_t offset = 0;
  for (llvm::Value* chunk : Chunks(dword)) {
    ir.CreateStore(chunk, At(address, offset));
    offset += uint64_t{4} * geometry.chunk_lanes;
  }
}

llvm::BasicBlock* Builder::NewBlock(const char* name) {
  return llvm::BasicBlock::Create(ir.getContext(), name, ir.GetInsertBlock()->getParent());
}

void Builder::BranchUnlikely(llvm::Value* condition, llvm::BasicBlock* rare,
                             llvm::BasicBlock* usual) {
  ir.CreateCondBr(condition, rare, usual,
                  llvm::MDBuilder(ir.getContext()).createUnlikelyBranchWeights());
}

}  // namespace wavejit::jit::x86
