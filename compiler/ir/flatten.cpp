#include "compiler/ir/flatten.h"

#include "compiler/ir/parts.h"
#include "compiler/ir/scalar_operations.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace wavejit::compiler {
namespace {

class Flattener {
 public:
  Flattener(llvm::Function& kernel, llvm::Function& flat, bool uses_scalar_loads)
      : kernel_(kernel),
        flat_(flat),
        layout_(kernel.getDataLayout()),
        b_(kernel.getContext()),
        memory_(kernel, b_, uses_scalar_loads) {}

  KernelLayout Run() {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&kernel_);
    for (BasicBlock* block : order)
      blocks_[block] = BasicBlock::Create(b_.getContext(), "", &flat_);
    for (BasicBlock* block : order) {
      b_.SetInsertPoint(blocks_[block]);
      for (Instruction& instruction : *block) {
        b_.SetCurrentDebugLocation(instruction.getDebugLoc());
        Naming(instruction, [&] {
          Values parts = Translate(instruction);
          values_[&instruction] = std::move(parts);
        });
      }
    }
    for (const auto& [phi, flat_phis] : phis_) Naming(*phi, [&] { Connect(*phi, flat_phis); });
    return memory_.layout();
  }

 private:
  static void Naming(const Instruction& instruction, llvm::function_ref<void()> work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      throw Unsupported(instruction, refusal.what());
    }
  }

  Values Parts(Value* value) {
    if (llvm::isa<Instruction>(value)) return values_.lookup(value);
    const std::vector<Part> parts = PartsOf(value->getType(), layout_);
    if (auto* argument = llvm::dyn_cast<llvm::Argument>(value))
      return memory_.ArgumentParts(*argument);
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
      return {memory_.AddressOf(*variable)};
    if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value)) {
      const llvm::unique_value instruction(expression->getAsInstruction());
      return Translate(*llvm::cast<Instruction>(instruction.get()));
    }
    auto* constant = llvm::cast<llvm::Constant>(value);
    Values result;
    if (constant->isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
      for (const Part& part : parts) result.push_back(llvm::Constant::getNullValue(part.type));
    } else if (constant->getType()->isFloatTy()) {
      result.push_back(constant);
    } else if (constant->getType()->isIntegerTy() || constant->getType()->isFloatingPointTy()) {
      result.push_back(
          b_.CreateZExt(b_.CreateBitCast(constant, b_.getIntNTy(parts[0].bits)), parts[0].type));
    } else {
      for (unsigned i = 0; llvm::Constant* each = constant->getAggregateElement(i); ++i) {
        llvm::append_range(result, Parts(each));
      }
    }
    if (result.size() != parts.size()) throw Refusal("it uses the address of a function");
    return result;
  }

  Value* Scalar(Value* value) { return Parts(value)[0]; }

  Values Translate(Instruction& instruction) {
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
      if (std::optional<Values> parts = Special(*call)) return *parts;
    } else if (llvm::isa<llvm::CallBase>(instruction)) {
      throw Refusal("only calls that can be inlined compile");
    }
    const size_t count = PartsOf(instruction.getType(), layout_).size();
    if (instruction.isTerminator()) return Branch(instruction);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return Phi(*phi);
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      return {memory_.AddressOf(*variable)};
    if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
      return {Address(*address)};
    if (!llvm::isa<llvm::CallBase>(instruction) && instruction.mayReadOrWriteMemory())
      return Access(instruction);
    if (std::optional<Values> parts = Rearrange(instruction)) return *parts;

    std::vector<Values> inputs;
    for (Value* input : InputsOf(instruction)) inputs.push_back(Parts(input));
    Values result;
    for (size_t i = 0; i < count; ++i) {
      Values elements;
      for (const Values& input : inputs) elements.push_back(input[i % input.size()]);
      result.push_back(OnParts(b_, instruction, elements));
    }
    if (result.empty() || result[0] == nullptr) throw Refusal();
    return result;
  }

  Values Branch(Instruction& terminator) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    if (branch == nullptr) {
      if (terminator.getNumSuccessors() != 0) throw Refusal();
      b_.CreateRetVoid();
    } else if (branch->isConditional()) {
      b_.CreateCondBr(Scalar(branch->getCondition()), blocks_[branch->getSuccessor(0)],
                      blocks_[branch->getSuccessor(1)]);
    } else {
      b_.CreateBr(blocks_[branch->getSuccessor(0)]);
    }
    return {};
  }

  Values Phi(llvm::PHINode& phi) {
    std::vector<llvm::PHINode*>& flat_phis = phis_[&phi];
    Values parts;
    for (const Part& part : PartsOf(phi.getType(), layout_)) {
      flat_phis.push_back(llvm::PHINode::Create(part.bits == 1 ? b_.getInt32Ty() : part.type, 0));
      flat_phis.back()->insertInto(b_.GetInsertBlock(), b_.GetInsertBlock()->begin());
      parts.push_back(part.bits == 1 ? b_.CreateIsNotNull(flat_phis.back()) : flat_phis.back());
    }
    return parts;
  }

  void Connect(llvm::PHINode& phi, const std::vector<llvm::PHINode*>& flat_phis) {
    for (auto [from, value] : llvm::zip(phi.blocks(), phi.incoming_values())) {
      b_.SetInsertPoint(blocks_[from]->getTerminator());
      for (auto [flat_phi, part] : llvm::zip(flat_phis, Parts(value))) {
        flat_phi->addIncoming(b_.CreateZExtOrBitCast(part, flat_phi->getType()), blocks_[from]);
      }
    }
  }

  // The constant is added last, where an access can take it as its offset.
  Value* Address(llvm::GetElementPtrInst& address) {
    if (address.getType()->isVectorTy()) throw Refusal();
    auto [sum, constant] = SplitOffset(Scalar(address.getPointerOperand()));
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
      const auto* known = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
      if (llvm::StructType* record = step.getStructTypeOrNull()) {
        constant += layout_.getStructLayout(record)->getElementOffset(known->getZExtValue());
        continue;
      }
      const uint64_t stride = step.getSequentialElementStride(layout_);
      if (known != nullptr) {
        constant += known->getSExtValue() * stride;
        continue;
      }
      Value* index = SignExtendPart(b_, Scalar(step.getOperand()), BitsOf(step.getOperand()));
      index = b_.CreateSExtOrTrunc(index, sum->getType());
      sum = b_.CreateAdd(sum, std::has_single_bit(stride)
                                  ? b_.CreateShl(index, std::countr_zero(stride))
                                  : b_.CreateMul(index, IntegerLike(index, stride)));
    }
    return constant == 0 ? sum : b_.CreateAdd(sum, IntegerLike(sum, constant));
  }

  void Fence(llvm::SyncScope::ID scope) {
    const llvm::StringRef name = b_.getContext().getSyncScopeName(scope).value_or("");
    const bool is_wide = !name.starts_with("workgroup") && !name.starts_with("wavefront") &&
                         !name.starts_with("singlethread");
    CallPrimitive(b_, Primitive::kFence, b_.getVoidTy(), b_.getInt1(is_wide));
  }

  Values Access(Instruction& access) {
    const std::optional<llvm::SyncScope::ID> scope = llvm::getAtomicSyncScopeID(&access);
    if (llvm::isa<llvm::FenceInst>(access)) {
      Fence(*scope);
      return {};
    }
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
    const bool orders =
        scope && (update == nullptr || llvm::isStrongerThanMonotonic(update->getOrdering()));
    if (orders) Fence(*scope);
    Values result;
    if (Value* pointer = llvm::getLoadStorePointerOperand(&access)) {
      Type* type = llvm::getLoadStoreType(&access);
      const unsigned space = llvm::getLoadStoreAddressSpace(&access);
      const bool is_coherent = access.isAtomic() || access.isVolatile();
      if (llvm::isa<llvm::LoadInst>(access)) {
        result = memory_.Load(type, space, Scalar(pointer), is_coherent);
      } else {
        memory_.Store(type, Parts(access.getOperand(0)), space, Scalar(pointer), is_coherent);
      }
    } else {
      result = Atomic(access);
    }
    if (orders) Fence(*scope);
    return result;
  }

  Values Atomic(Instruction& access) {
    if (!access.isAtomic() || BitsOf(access.getOperand(1)) != 32) throw Refusal();
    Value* space = b_.getInt32(access.getOperand(0)->getType()->getPointerAddressSpace());
    if (space == b_.getInt32(llvm::AMDGPUAS::PRIVATE_ADDRESS)) throw Refusal();
    Value* address = Scalar(access.getOperand(0));
    Value* operand = Scalar(access.getOperand(1));
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) {
      if (!llvm::is_contained(llvm::make_first_range(kAtomics), update->getOperation()))
        throw Refusal();
      return {CallPrimitive(b_, Primitive::kAtomic, operand->getType(),
                            {space, address, b_.getInt32(update->getOperation()), operand})};
    }
    Value* found = CallPrimitive(b_, Primitive::kSwapIf, operand->getType(),
                                 {space, address, Scalar(access.getOperand(2)), operand});
    return {found, b_.CreateICmpEQ(found, operand)};
  }

  // How many parts of an aggregate come before the one that the indices name.
  size_t PartsBefore(Type* type, llvm::ArrayRef<unsigned> indices) const {
    size_t count = 0;
    for (const unsigned index : indices) {
      for (unsigned i = 0; i < index; ++i) {
        count += PartsOf(llvm::ExtractValueInst::getIndexedType(type, i), layout_).size();
      }
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
    return count;
  }

  // For an instruction whose parts are those of its operands, in another order.
  std::optional<Values> Rearrange(Instruction& instruction) {
    if (!llvm::isa<llvm::BitCastInst, llvm::ExtractElementInst, llvm::InsertElementInst,
                   llvm::ShuffleVectorInst, llvm::ExtractValueInst, llvm::InsertValueInst>(
            instruction)) {
      return std::nullopt;
    }
    Type* first_type = instruction.getOperand(0)->getType();
    Values parts = Parts(instruction.getOperand(0));
    const auto is_chosen = [&](size_t i) {
      Value* index = Scalar(instruction.getOperand(instruction.getNumOperands() - 1));
      return b_.CreateICmpEQ(b_.CreateZExtOrTrunc(index, b_.getInt32Ty()), b_.getInt32(i));
    };
    Values result;
    if (llvm::isa<llvm::BitCastInst>(instruction)) {
      result = Unpack(b_, instruction.getType(), Pack(b_, first_type, parts));
    } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      result = {parts[0]};
      for (size_t i = 1; i < parts.size(); ++i)
        result[0] = b_.CreateSelect(is_chosen(i), parts[i], result[0]);
    } else if (llvm::isa<llvm::InsertElementInst>(instruction)) {
      Value* element = Scalar(instruction.getOperand(1));
      for (auto [i, part] : llvm::enumerate(parts))
        result.push_back(b_.CreateSelect(is_chosen(i), element, part));
    } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      llvm::append_range(parts, Parts(shuffle->getOperand(1)));
      for (const int index : shuffle->getShuffleMask()) result.push_back(parts[std::max(index, 0)]);
    } else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
      result = Values(llvm::ArrayRef(parts).slice(PartsBefore(first_type, extract->getIndices()),
                                                  PartsOf(extract->getType(), layout_).size()));
    } else {
      const auto* insert = llvm::cast<llvm::InsertValueInst>(&instruction);
      result = parts;
      llvm::copy(Parts(insert->getOperand(1)),
                 result.begin() + PartsBefore(first_type, insert->getIndices()));
    }
    return result;
  }

  Value* WorkItemId(unsigned dimension) {
    return b_.CreateAnd(b_.CreateLShr(memory_.Read(Input::kWorkItem), 10 * dimension), 1023);
  }

  // The intrinsics that are no arithmetic on one element.
  std::optional<Values> Special(llvm::IntrinsicInst& call) {
    switch (call.getIntrinsicID()) {
      case Intrinsic::amdgcn_workitem_id_x:
        return {{WorkItemId(0)}};
      case Intrinsic::amdgcn_workitem_id_y:
        return {{WorkItemId(1)}};
      case Intrinsic::amdgcn_workitem_id_z:
        return {{WorkItemId(2)}};
      case Intrinsic::amdgcn_workgroup_id_x:
        return {{memory_.Read(Input::kGroupX)}};
      case Intrinsic::amdgcn_workgroup_id_y:
        return {{memory_.Read(Input::kGroupY)}};
      case Intrinsic::amdgcn_workgroup_id_z:
        return {{memory_.Read(Input::kGroupZ)}};
      case Intrinsic::amdgcn_dispatch_ptr:
        return {{memory_.Read(Input::kPacket)}};
      case Intrinsic::amdgcn_kernarg_segment_ptr:
        return {{memory_.Read(Input::kArguments)}};
      case Intrinsic::amdgcn_implicitarg_ptr:
        return {{memory_.HiddenArguments()}};
      case Intrinsic::amdgcn_s_barrier:
        return {{CallPrimitive(b_, Primitive::kBarrier, b_.getVoidTy())}};
      case Intrinsic::trap:
        return {{CallPrimitive(b_, Primitive::kTrap, b_.getVoidTy())}};
      case Intrinsic::expect:
        return Parts(call.getOperand(0));
      case Intrinsic::frexp: {
        RequireSingles(call.getOperand(0)->getType());
        const Values numbers = Parts(call.getOperand(0));
        if (call.getType()->getStructElementType(1)->getScalarSizeInBits() != 32) throw Refusal();
        Values parts;
        for (Value* x : numbers) parts.push_back(Apply(b_, Intrinsic::amdgcn_frexp_mant, x));
        for (Value* x : numbers) {
          parts.push_back(b_.CreateIntrinsic(b_.getInt32Ty(), Intrinsic::amdgcn_frexp_exp, x));
        }
        return parts;
      }
      default:
        if (call.isAssumeLikeIntrinsic() && call.use_empty()) return Values();
        return std::nullopt;
    }
  }

  llvm::Function& kernel_;
  llvm::Function& flat_;
  const llvm::DataLayout& layout_;
  llvm::IRBuilder<> b_;
  KernelMemory memory_;
  llvm::DenseMap<BasicBlock*, BasicBlock*> blocks_;
  llvm::DenseMap<Value*, Values> values_;
  llvm::MapVector<llvm::PHINode*, std::vector<llvm::PHINode*>> phis_;
};

}  // namespace

FlatKernel Flatten(llvm::Function& kernel, bool uses_scalar_loads) {
  FlatKernel flat = {std::make_unique<llvm::Module>("flat", kernel.getContext())};
  flat.module->setDataLayout(kernel.getDataLayout());
  flat.function =
      llvm::Function::Create(llvm::FunctionType::get(Type::getVoidTy(kernel.getContext()), false),
                             llvm::Function::ExternalLinkage, "kernel", *flat.module);
  flat.layout = Flattener(kernel, *flat.function, uses_scalar_loads).Run();
  RunPasses(*flat.module, "function(instsimplify,early-cse,adce,unreachableblockelim)");
  return flat;
}

}  // namespace wavejit::compiler
