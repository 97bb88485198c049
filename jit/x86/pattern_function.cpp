#include "jit/x86/pattern_function.h"

#include "jit/ir/verifier.h"
#include "jit/passes/passes.h"
#include "jit/x86/branch.h"
#include "jit/x86/compiler.h"
#include "jit/x86/emitter.h"
#include "lib/support/status_macros.h"

namespace wavejit::jit::x86 {
namespace {

class PatternFunction : public WaveState {
 public:
  PatternFunction(Builder& builder, llvm::Function& function, const LoweredPattern& lowered)
      : WaveState(builder, function), ir_(builder.ir), lowered_(lowered), emitter_(builder, *this) {
    for (const ir::Block* block : lowered.function.blocks)
      blocks_[block] = llvm::BasicBlock::Create(function.getContext(), "", &function);
  }

  void Run() {
    for (const ir::Block* block : lowered_.function.blocks) {
      ir_.SetInsertPoint(blocks_[block]);
      emitter_.EmitNodes(*block);
      End(*block->terminator);
    }
  }

  Value ValueOfFree(const ir::Node& node) override {
    llvm::Value* operand = Operand(node, ir_.getIntNTy(std::max(node.width(), 32U)));
    return builder_.Uniform(node.type, ir_.CreateTrunc(operand, builder_.ContainerOf(node.type)));
  }

 private:
  llvm::Value* Operand(const ir::Node& node, llvm::Type* type) {
    return LoadFixed(type, builder_.At(slot_, lowered_.offsets.at(&node)));
  }

  void Link(const ir::Node& link) {
    llvm::Value* fuel = Burn(emitter_.Get(link[1]));
    if (link.immediate != 0) {
      LeaveIf(builder_, ir_.CreateIsNeg(fuel),
              [&] { Leave(Stop::kOutOfFuel, emitter_.Get(link[0]), Value::U32(0)); });
    }
    llvm::LoadInst* entry = ir_.CreateLoad(ir_.getPtrTy(), Operand(link, ir_.getPtrTy()));
    entry->setAtomic(llvm::AtomicOrdering::Acquire);
    JumpToSlot(entry);
  }

  void End(const ir::Node& end) {
    const auto& successors = end.block->successors;
    if (end.op == ir::Op::kBranch) {
      ir_.CreateCondBr(builder_.Scalar(emitter_.Get(end[0])), blocks_[successors[0]],
                       blocks_[successors[1]]);
    } else if (end.op == ir::Op::kLeave) {
      Leave(static_cast<Stop>(end.immediate), emitter_.Get(end[0]), emitter_.Get(end[1]));
    } else if (end.op == ir::Op::kLink) {
      Link(end);
    } else {
      JumpToSlot(builder_.At(slot_, lowered_.pattern.slot_bytes));
    }
  }

  llvm::IRBuilder<>& ir_;
  const LoweredPattern& lowered_;
  Emitter emitter_;
  llvm::DenseMap<const ir::Block*, llvm::BasicBlock*> blocks_;
};

}  // namespace

absl::Status EmitPattern(llvm::Module& module, const std::string& name, const Geometry& geometry,
                         LoweredPattern& lowered) {
  ir::PassContext context;
  ir::PlaceNodes(lowered.function, context);
  WAVEJIT_RETURN_IF_ERROR(ir::Verify(lowered.function));
  Builder builder(module.getContext(), geometry);
  PatternFunction(builder, *NewSlotFunction(module, name), lowered).Run();
  return absl::OkStatus();
}

}  // namespace wavejit::jit::x86
