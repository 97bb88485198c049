#include "compiler/ir/kernel_memory.h"

#include "compiler/ir/parts.h"
#include "llvm/Analysis/ConstantFolding.h"

namespace wavejit::compiler {
namespace {

constexpr int64_t kLargestScalarOffset = 1 << 19;
constexpr uint64_t kLargestTables = 16 << 20;

uint64_t Reserve(uint64_t& end, uint64_t bytes, llvm::Align alignment) {
  const uint64_t start = llvm::alignTo(end, alignment);
  end = llvm::SaturatingAdd(start, bytes);
  return start;
}

// The most that one instruction moves of the bytes that are left.
unsigned NextAccess(uint64_t left) {
  return left >= 4 ? std::min<uint64_t>(left / 4 * 4, 16) : std::min<uint64_t>(left, 2);
}

}  // namespace

KernelMemory::KernelMemory(const llvm::Function& kernel, Builder& b, bool uses_scalar_loads)
    : b_(b), data_layout_(kernel.getDataLayout()), uses_scalar_loads_(uses_scalar_loads) {
  for (const llvm::Argument& argument : kernel.args()) {
    Type* type = argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getType();
    const llvm::MaybeAlign stated =
        argument.hasByRefAttr() ? argument.getParamAlign() : std::nullopt;
    const uint64_t size = data_layout_.getTypeAllocSize(type);
    const uint64_t offset = Reserve(layout_.argument_bytes, size,
                                    data_layout_.getValueOrABITypeAlignment(stated, type));
    layout_.arguments.push_back({&argument, offset, size});
  }
  layout_.argument_bytes = llvm::alignTo(layout_.argument_bytes, 8);
}

Value* KernelMemory::Offset(Value* address, int64_t bytes) {
  const auto [base, offset] = SplitOffset(address);
  return offset + bytes == 0 ? base : b_.CreateAdd(base, IntegerLike(base, offset + bytes));
}

Value* KernelMemory::Read(Input input) {
  return CallPrimitive(b_, Primitive::kInput, b_.getIntNTy(input <= Input::kArguments ? 64 : 32),
                       b_.getInt32(static_cast<uint32_t>(input)));
}

Value* KernelMemory::HiddenArguments() {
  layout_.has_hidden_arguments = true;
  return Offset(Read(Input::kArguments), layout_.argument_bytes);
}

Values KernelMemory::ArgumentParts(const llvm::Argument& argument) {
  Value* address = Offset(Read(Input::kArguments), layout_.arguments[argument.getArgNo()].offset);
  if (argument.hasByRefAttr()) return {address};
  return Load(argument.getType(), llvm::AMDGPUAS::CONSTANT_ADDRESS, address, false);
}

uint64_t KernelMemory::Place(const llvm::GlobalVariable& variable) {
  const std::string name = variable.getName().str();
  const uint64_t bytes = data_layout_.getTypeAllocSize(variable.getValueType());
  const llvm::Align alignment = data_layout_.getPreferredAlign(&variable);
  if (variable.getAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS) {
    if (bytes == 0) throw Refusal("the LDS variable '", name, "' has no size");
    return Reserve(layout_.lds_bytes, bytes, alignment);
  }
  if (!variable.isConstant() || !variable.hasInitializer()) {
    throw Refusal("the global variable '", name, "' is not a constant");
  }
  uint64_t end = layout_.tables.size();
  const uint64_t start = Reserve(end, bytes, alignment);
  if (end > kLargestTables) throw Refusal("constant data is limited to ", kLargestTables, " bytes");
  layout_.tables.resize(start);
  auto* initializer = const_cast<llvm::Constant*>(variable.getInitializer());
  for (uint64_t i = 0; i < bytes; ++i) {
    const llvm::Constant* byte =
        llvm::ConstantFoldLoadFromConst(initializer, b_.getInt8Ty(), {64, i}, data_layout_);
    if (!llvm::isa_and_present<llvm::ConstantInt, llvm::UndefValue>(byte)) {
      throw Refusal("the constant '", name, "' holds an address");
    }
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(byte);
    layout_.tables.push_back(number != nullptr ? number->getZExtValue() : 0);
  }
  return start;
}

Value* KernelMemory::AddressOf(const llvm::GlobalVariable& variable) {
  if (!places_.contains(&variable)) places_.emplace(&variable, Place(variable));
  const uint64_t place = places_.at(&variable);
  if (variable.getAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS) return b_.getInt32(place);
  return Offset(CallPrimitive(b_, Primitive::kTables, b_.getInt64Ty()), place);
}

Value* KernelMemory::AddressOf(const llvm::AllocaInst& variable) {
  if (!variable.isStaticAlloca()) throw Refusal("its size is not fixed");
  return b_.getInt32(Reserve(layout_.scratch_bytes, *variable.getAllocationSize(data_layout_),
                             variable.getAlign()));
}

Values KernelMemory::LoadScalars(Value* address, uint64_t bytes) {
  const auto [base, offset] = SplitOffset(address);
  const bool is_aligned = offset % 4 == 0 || offset % 4 + bytes <= 4;
  if (!uses_scalar_loads_ || PrimitiveOf(base) != Primitive::kInput || offset < 0 ||
      offset >= kLargestScalarOffset || !is_aligned) {
    return {};
  }
  Values words;
  for (uint64_t at = offset; at < offset + bytes; at += 4) {
    Value* pair =
        CallPrimitive(b_, Primitive::kScalarLoad, b_.getInt64Ty(),
                      {llvm::cast<Instruction>(base)->getOperand(0), b_.getInt32(at / 8 * 8)});
    words.push_back(b_.CreateLShr(at % 8 < 4 ? Low(b_, pair) : High(b_, pair), at % 4 * 8));
  }
  return words;
}

Values KernelMemory::Load(Type* type, unsigned space, Value* address, bool is_coherent) {
  const uint64_t bytes = data_layout_.getTypeStoreSize(type);
  Values words = LoadScalars(address, bytes);
  for (uint64_t at = words.empty() ? 0 : bytes; at < bytes; at += NextAccess(bytes - at)) {
    const unsigned size = NextAccess(bytes - at);
    const unsigned count = llvm::divideCeil(size, 4);
    Value* loaded = CallPrimitive(
        b_, Primitive::kLoad, llvm::FixedVectorType::get(b_.getInt32Ty(), count),
        {b_.getInt32(space), Offset(address, at), b_.getInt32(size), b_.getInt1(is_coherent)});
    for (unsigned i = 0; i < count; ++i) {
      Value* word = b_.CreateExtractElement(loaded, i);
      if (at % 4 != 0) word = b_.CreateOr(b_.CreateShl(word, at % 4 * 8), words.pop_back_val());
      words.push_back(word);
    }
  }
  return Unpack(b_, type, words);
}

void KernelMemory::Store(Type* type, const Values& parts, unsigned space, Value* address,
                         bool is_coherent) {
  const uint64_t bytes = data_layout_.getTypeStoreSize(type);
  const Values words = Pack(b_, type, parts);
  for (uint64_t at = 0; at < bytes; at += NextAccess(bytes - at)) {
    const unsigned size = NextAccess(bytes - at);
    Values operands = {b_.getInt32(space), Offset(address, at), b_.getInt32(size),
                       b_.getInt1(is_coherent)};
    for (unsigned i = 0; 4 * i < size; ++i) {
      operands.push_back(b_.CreateLShr(words[at / 4 + i], at % 4 * 8));
    }
    CallPrimitive(b_, Primitive::kStore, b_.getVoidTy(), operands);
  }
}

}  // namespace wavejit::compiler
