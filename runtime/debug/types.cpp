#include "runtime/debug/types.h"

#include <ranges>

#include "llvm/DebugInfo/DWARF/DWARFFormValue.h"
#include "llvm/Support/MathExtras.h"

namespace wavejit::debug {
namespace {

namespace dwarf = llvm::dwarf;

constexpr unsigned kMaxTypeDepth = 64;

ElementType::Kind NumberKindOf(llvm::DWARFDie base) {
  const uint64_t encoding = dwarf::toUnsigned(base.find(dwarf::DW_AT_encoding), 0);
  if (encoding == dwarf::DW_ATE_float) {
    return llvm::StringRef(base.getShortName()) == "__bf16" ? ElementType::Kind::kBrainFloat
                                                            : ElementType::Kind::kFloat;
  }
  const bool is_signed = encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char;
  return is_signed ? ElementType::Kind::kSigned : ElementType::Kind::kUnsigned;
}

// The numbers are those of "Address Space Identifier" in LLVM's guide to the AMDGPU back end.
Space SpaceOf(llvm::DWARFDie pointer) {
  const uint64_t number = dwarf::toUnsigned(pointer.find(dwarf::DW_AT_address_class), 0);
  return number == 2 || number == 3 ? Space::kLds : number == 5 ? Space::kScratch : Space::kFlat;
}

uint64_t PointerBytes(Space space) {
  return space == Space::kLds || space == Space::kScratch ? 4 : 8;
}

}  // namespace

const Type* Types::Of(llvm::DWARFDie owner, unsigned depth) {
  const std::optional<llvm::DWARFFormValue> link = owner.findRecursively(dwarf::DW_AT_type);
  const llvm::DWARFDie die =
      link ? owner.getAttributeValueAsReferencedDie(*link) : llvm::DWARFDie();
  if (!die || depth == kMaxTypeDepth) return Keep({});
  // In damaged DWARF, a type that holds itself finds an unknown one.
  const auto [entry, is_new] = by_offset_.try_emplace(die.getOffset(), nullptr);
  if (is_new) entry->second = Read(die, depth + 1);
  return entry->second != nullptr ? entry->second : Keep({});
}

const Type* Types::Read(llvm::DWARFDie die, unsigned depth) {
  const uint64_t size = dwarf::toUnsigned(die.find(dwarf::DW_AT_byte_size), 0);
  switch (die.getTag()) {
    case dwarf::DW_TAG_base_type:
      return Number(FindElementType(NumberKindOf(die), size));
    case dwarf::DW_TAG_enumeration_type:
      return die.find(dwarf::DW_AT_type)
                 ? Of(die, depth)
                 : Number(FindElementType(ElementType::Kind::kSigned, size));
    case dwarf::DW_TAG_pointer_type:
    case dwarf::DW_TAG_reference_type:
    case dwarf::DW_TAG_rvalue_reference_type: {
      const Space space = SpaceOf(die);
      return Keep({.kind = Type::kPointer,
                   .size = PointerBytes(space),
                   .pointer = die,
                   .space = space,
                   .is_reference = die.getTag() != dwarf::DW_TAG_pointer_type});
    }
    case dwarf::DW_TAG_array_type: {
      const Type* type = Of(die, depth);
      const std::vector<llvm::DWARFDie> ranges(die.begin(), die.end());
      for (const llvm::DWARFDie range :
           std::views::reverse(ranges) | std::views::take(kMaxTypeDepth))
        type = ArrayOf(type, dwarf::toUnsigned(range.find(dwarf::DW_AT_count), 0));
      // A vector of three is padded.
      Type padded = *type;
      padded.size = std::max(padded.size, size);
      return Keep(std::move(padded));
    }
    case dwarf::DW_TAG_structure_type:
    case dwarf::DW_TAG_class_type:
    case dwarf::DW_TAG_union_type:
      return ReadStruct(die, size, depth);
    default:  // A typedef or a qualifier.
      return Of(die, depth);
  }
}

const Type* Types::ReadStruct(llvm::DWARFDie die, uint64_t size, unsigned depth) {
  Type type = {.kind = Type::kStruct, .size = size};
  for (const llvm::DWARFDie child : die.children()) {
    const bool is_member =
        child.getTag() == dwarf::DW_TAG_member && !child.find(dwarf::DW_AT_declaration);
    if (!is_member && child.getTag() != dwarf::DW_TAG_inheritance) continue;
    type.members.push_back({llvm::StringRef(child.getShortName()).str(),
                            dwarf::toUnsigned(child.find(dwarf::DW_AT_data_member_location), 0),
                            child.find(dwarf::DW_AT_bit_size) ? Keep({}) : Of(child, depth)});
  }
  return Keep(std::move(type));
}

const Type* Types::Number(const ElementType* number) {
  return Keep(number == nullptr ? Type() : Type{Type::kNumber, number->size, number});
}

const Type* Types::PointerTo(const Type* element, Space space) {
  return Keep(
      {.kind = Type::kPointer, .size = PointerBytes(space), .element = element, .space = space});
}

const Type* Types::ArrayOf(const Type* element, uint64_t count) {
  return Keep({.kind = Type::kArray,
               .size = llvm::SaturatingMultiply(element->size, count),
               .element = element,
               .count = count});
}

const Type* Types::PointeeOf(const Type& pointer) {
  const Type* type = pointer.element != nullptr ? pointer.element : Of(pointer.pointer);
  return type->kind == Type::kUnknown ? Number("u8") : type;
}

}  // namespace wavejit::debug
