#include <numeric>

#include "jit/x86/builder.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace wavejit::jit::x86 {
namespace {

llvm::Constant* Dwords(llvm::LLVMContext& context, llvm::ArrayRef<uint32_t> dwords) {
  return llvm::ConstantDataVector::get(context, dwords);
}

llvm::Value* AsFloats(llvm::IRBuilder<>& ir, llvm::Value* chunk) {
  return ir.CreateBitCast(chunk, chunk->getType()->getWithNewType(ir.getFloatTy()));
}

// Picks lanes whose numbers are known, with one shuffle for each chunk that has any.
llvm::Value* Pick(llvm::IRBuilder<>& ir, const Value::Parts& chunks, const llvm::Constant& numbers,
                  unsigned lanes) {
  llvm::Value* picked = llvm::PoisonValue::get(chunks.front()->getType());
  for (unsigned chunk = 0; chunk < chunks.size(); ++chunk) {
    llvm::SmallVector<int, 16> mask(lanes);
    bool used = false;
    for (unsigned i = 0; i < lanes; ++i) {
      const uint64_t number = numbers.getAggregateElement(i)->getUniqueInteger().getZExtValue();
      const bool here = number / lanes % chunks.size() == chunk;
      mask[i] = static_cast<int>(here ? lanes + number % lanes : i);
      used = used || here;
    }
    if (used) picked = ir.CreateShuffleVector(picked, chunks[chunk], mask);
  }
  return picked;
}

}  // namespace

llvm::Value* Builder::BoolChunk(llvm::Value* comparison) {
  return HasMaskRegisters() ? comparison : ir.CreateSExt(comparison, ChunkType());
}

llvm::Value* Builder::Blend(llvm::Value* bools, llvm::Value* yes, llvm::Value* no) {
  if (HasMaskRegisters()) return ir.CreateSelect(bools, yes, no);
  if (llvm::isa<llvm::Constant>(bools)) return ir.CreateSelect(ir.CreateIsNeg(bools), yes, no);
  const auto is_zero = [](llvm::Value* chunk) {
    return llvm::isa<llvm::Constant>(chunk) && llvm::cast<llvm::Constant>(chunk)->isNullValue();
  };
  if (is_zero(no)) return ir.CreateAnd(bools, yes);
  if (is_zero(yes)) return ir.CreateAnd(ir.CreateNot(bools), no);
  return ir.CreateBitCast(
      ir.CreateIntrinsic(llvm::Intrinsic::x86_avx_blendv_ps_256,
                         {AsFloats(ir, no), AsFloats(ir, yes), AsFloats(ir, bools)}),
      ChunkType());
}

void Builder::StoreMasked(llvm::Value* data, llvm::Value* address, llvm::Value* bools) {
  ir.CreateMaskedStore(data, address, llvm::Align(),
                       HasMaskRegisters() ? bools : ir.CreateIsNeg(bools));
}

Value Builder::Known(Type type, llvm::ArrayRef<uint64_t> lanes) {
  Value::Parts parts;
  for (unsigned shift = 0; shift < ContainerBits(type); shift += 32) {
    for (unsigned first = 0; first < lanes.size(); first += geometry.chunk_lanes) {
      llvm::SmallVector<uint32_t, 16> dwords;
      for (const uint64_t bits : lanes.slice(first, geometry.chunk_lanes))
        dwords.push_back(bits >> shift);
      parts.push_back(x86::Dwords(ir.getContext(), dwords));
      if (type == pcode::kBool) parts.back() = BoolChunk(ir.CreateIsNotNull(parts.back()));
    }
  }
  return Varying(type, std::move(parts));
}

Value Builder::Lane() {
  return Known(pcode::kU32, llvm::to_vector(llvm::seq<uint64_t>(geometry.wave_size)));
}

Value Builder::Ballot(const Value& condition) {
  Value mask = Value::Known(MaskType(), 0);
  if (condition.kind != Value::kVarying) return Select(condition, AllLanes(), mask);
  for (unsigned chunk = 0; chunk < geometry.chunks(); ++chunk) {
    llvm::Value* bits = nullptr;
    if (const auto* known = llvm::dyn_cast<llvm::Constant>(condition.parts[chunk])) {
      uint64_t set = 0;
      for (unsigned i = 0; i < geometry.chunk_lanes; ++i) {
        set |= known->getAggregateElement(i)->isAllOnesValue() ? uint64_t{1} << i : 0;
      }
      bits = ir.getIntN(geometry.chunk_lanes, set);
    } else if (HasMaskRegisters()) {
      bits = ir.CreateBitCast(condition.parts[chunk], ir.getIntNTy(geometry.chunk_lanes));
    } else {
      bits = ir.CreateIntrinsic(llvm::Intrinsic::x86_avx_movmsk_ps_256,
                                {AsFloats(ir, condition.parts[chunk])});
    }
    const Value part = Uniform(MaskType(), ir.CreateZExt(bits, ContainerOf(MaskType())));
    mask =
        Apply(Op::kOr, mask, Apply(Op::kShiftLeft, part, uint64_t{chunk} * geometry.chunk_lanes));
  }
  return mask;
}

Value Builder::InAnyLane(const Value& condition) {
  if (condition.kind != Value::kVarying) return condition;
  llvm::Value* any = ir.CreateOr(condition.parts);
  if (!HasMaskRegisters()) any = ir.CreateIsNeg(any);
  return Uniform(pcode::kBool,
                 ir.CreateIsNotNull(ir.CreateBitCast(any, ir.getIntNTy(geometry.chunk_lanes))));
}

Value Builder::LaneBit(const Value& mask) {
  const unsigned lanes = geometry.chunk_lanes;
  const std::vector<Value> words = Dwords(mask);
  Value::Parts parts;
  for (unsigned first = 0; first < geometry.chunks() * lanes; first += lanes) {
    llvm::Value* word = Scalar(words[first / 32]);
    if (HasMaskRegisters() && mask.kind != Value::kKnown) {
      llvm::Value* bits = ir.CreateTrunc(ir.CreateLShr(word, first % 32), ir.getInt16Ty());
      parts.push_back(ir.CreateBitCast(bits, llvm::FixedVectorType::get(ir.getInt1Ty(), lanes)));
      continue;
    }
    llvm::SmallVector<uint32_t, 16> to_sign;
    for (unsigned i = 0; i < lanes; ++i) to_sign.push_back(31 - (first + i) % 32);
    llvm::Value* signs =
        ir.CreateShl(ir.CreateVectorSplat(lanes, word), x86::Dwords(ir.getContext(), to_sign));
    parts.push_back(HasMaskRegisters() ? ir.CreateIsNeg(signs) : ir.CreateAShr(signs, 31));
  }
  return Varying(pcode::kBool, std::move(parts));
}

llvm::Value* Builder::PermuteChunk(llvm::Value* chunk, llvm::Value* indices) {
  return ir.CreateIntrinsic(geometry.chunk_lanes == 16 ? llvm::Intrinsic::x86_avx512_permvar_si_512
                                                       : llvm::Intrinsic::x86_avx2_permd,
                            {chunk, indices});
}

Value Builder::Permute(const Value& value, const Value& lane) {
  if (value.kind != Value::kVarying) return value;
  const unsigned lanes = geometry.chunk_lanes;
  if (lane.kind == Value::kKnown) {
    const unsigned number = lane.bits % geometry.wave_size;
    return Uniform(value.type,
                   ir.CreateExtractElement(value.parts[number / lanes], number % lanes));
  }
  if (lane.kind != Value::kVarying) {
    llvm::Value* row = StackBytes("lanes", 4 * geometry.wave_size);
    StoreRow(value, row);
    llvm::Value* number = Scalar(Apply(Op::kAnd, lane, geometry.wave_size - 1));
    return Uniform(value.type,
                   ir.CreateLoad(ir.getInt32Ty(), ir.CreateGEP(ir.getInt32Ty(), row, number)));
  }
  Value::Parts parts;
  for (llvm::Value* numbers : lane.parts) {
    if (const auto* known = llvm::dyn_cast<llvm::Constant>(numbers)) {
      parts.push_back(Pick(ir, value.parts, *known, lanes));
      continue;
    }
    Value::Parts choices;
    for (llvm::Value* chunk : value.parts) choices.push_back(PermuteChunk(chunk, numbers));
    for (unsigned bit = llvm::Log2_32(lanes); choices.size() > 1; ++bit) {
      llvm::Value* odd = ir.CreateIsNeg(ir.CreateShl(numbers, 31 - bit));
      for (size_t i = 0; i < choices.size() / 2; ++i) {
        choices[i] = ir.CreateSelect(odd, choices[2 * i + 1], choices[2 * i]);
      }
      choices.resize(choices.size() / 2);
    }
    parts.push_back(choices.front());
  }
  return Varying(value.type, std::move(parts));
}

}  // namespace wavejit::jit::x86
