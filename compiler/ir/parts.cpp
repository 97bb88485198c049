#include "compiler/ir/parts.h"

#include "compiler/ir/primitives.h"

namespace wavejit::compiler {
namespace {

// Four times what the vector registers hold, in bytes.
constexpr uint64_t kLargestValue = 4096;

unsigned PointerBits(const Type* pointer, const llvm::DataLayout& layout) {
  const unsigned space = pointer->getPointerAddressSpace();
  if (space == llvm::AMDGPUAS::FLAT_ADDRESS) throw Refusal("a pointer's address space is unknown");
  if (space == llvm::AMDGPUAS::REGION_ADDRESS || space > llvm::AMDGPUAS::PRIVATE_ADDRESS) {
    throw Refusal("it uses address space ", space);
  }
  return layout.getPointerSizeInBits(space);
}

void AddParts(Type* type, uint64_t offset, const llvm::DataLayout& layout,
              std::vector<Part>& parts) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (auto [i, field] : llvm::enumerate(record->elements())) {
      AddParts(field, offset + layout.getStructLayout(record)->getElementOffsetInBits(i), layout,
               parts);
    }
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    const uint64_t step = layout.getTypeAllocSizeInBits(array->getElementType());
    for (uint64_t i = 0; step != 0 && i < array->getNumElements(); ++i) {
      AddParts(array->getElementType(), offset + i * step, layout, parts);
    }
  } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const uint64_t step = layout.getTypeSizeInBits(vector->getElementType());
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      AddParts(vector->getElementType(), offset + i * step, layout, parts);
    }
  } else if (type->isFloatTy()) {
    parts.push_back({type, 32, offset});
  } else if (type->isPointerTy() ||
             (type->isSingleValueType() && type->getScalarSizeInBits() - 1 < 64)) {
    const unsigned bits =
        type->isPointerTy() ? PointerBits(type, layout) : type->getScalarSizeInBits();
    const unsigned container = bits == 1 ? 1 : bits <= 32 ? 32 : 64;
    parts.push_back({Type::getIntNTy(type->getContext(), container), bits, offset});
  } else {
    throw Refusal("it uses the type ", TypeName(type));
  }
}

}  // namespace

std::vector<Part> PartsOf(Type* type, const llvm::DataLayout& layout) {
  std::vector<Part> parts;
  if (type->isVoidTy()) return parts;
  if (!type->isSized() || type->isScalableTy() || layout.getTypeStoreSize(type) > kLargestValue) {
    throw Refusal("it uses the type ", TypeName(type));
  }
  AddParts(type, 0, layout, parts);
  return parts;
}

Value* ZeroExtendPart(Builder& b, Value* part, unsigned bits) {
  return bits == BitsOf(part) ? part : b.CreateAnd(part, (uint64_t{1} << bits) - 1);
}

Value* SignExtendPart(Builder& b, Value* part, unsigned bits) {
  const unsigned unused = BitsOf(part) - bits;
  return unused == 0 ? part : b.CreateAShr(b.CreateShl(part, unused), unused);
}

Value* ToPart(Builder& b, Value* integer, const Part& part, bool has_sign) {
  if (part.bits == 1 && BitsOf(integer) != 1) {
    return b.CreateIsNotNull(b.CreateAnd(b.CreateTrunc(integer, b.getInt32Ty()), 1));
  }
  return ZeroExtendPart(b, b.CreateIntCast(integer, part.type, has_sign), part.bits);
}

Values Pack(Builder& b, Type* type, const Values& parts) {
  const llvm::DataLayout& layout = b.GetInsertBlock()->getDataLayout();
  Values words(llvm::divideCeil(layout.getTypeStoreSize(type), 4), b.getInt32(0));
  const auto place = [&](Value* piece, uint64_t offset, unsigned bits) {
    const unsigned shift = offset % 32;
    words[offset / 32] = b.CreateOr(b.CreateShl(piece, shift), words[offset / 32]);
    if (shift + bits <= 32) return;
    words[offset / 32 + 1] = b.CreateOr(b.CreateLShr(piece, 32 - shift), words[offset / 32 + 1]);
  };
  for (auto [part, value] : llvm::zip(PartsOf(type, layout), parts)) {
    if (part.bits > 32) {
      place(Low(b, value), part.offset, 32);
      place(High(b, value), part.offset + 32, part.bits - 32);
    } else {
      place(b.CreateZExtOrBitCast(value, b.getInt32Ty()), part.offset, part.bits);
    }
  }
  return words;
}

Values Unpack(Builder& b, Type* type, const Values& words) {
  const auto piece = [&](uint64_t offset, unsigned bits) {
    const unsigned shift = offset % 32;
    Value* low = b.CreateLShr(words[offset / 32], shift);
    return shift + bits <= 32 ? low
                              : b.CreateOr(b.CreateShl(words[offset / 32 + 1], 32 - shift), low);
  };
  Values parts;
  for (const Part& part : PartsOf(type, b.GetInsertBlock()->getDataLayout())) {
    Value* value = piece(part.offset, std::min(part.bits, 32U));
    if (part.bits > 32) value = Pair(b, value, piece(part.offset + 32, part.bits - 32));
    parts.push_back(part.type->isFloatTy() ? b.CreateBitCast(value, part.type)
                                           : ToPart(b, value, part));
  }
  return parts;
}

}  // namespace wavejit::compiler
