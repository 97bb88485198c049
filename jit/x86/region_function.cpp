#include "jit/x86/region_function.h"

#include "jit/ir/operands.h"
#include "jit/x86/branch.h"
#include "jit/x86/compiler.h"
#include "jit/x86/emitter.h"
#include "lib/machine/group_frame.h"
#include "lib/machine/services.h"
#include "lib/machine/slot.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace wavejit::jit::x86 {
namespace {

class PieceFunction : public WaveState {
 public:
  PieceFunction(Builder& builder, llvm::Function& function, const RegionLayout& layout,
                unsigned piece, uint32_t mode)
      : WaveState(builder, function),
        ir_(builder.ir),
        function_(function),
        layout_(layout),
        piece_(piece),
        mode_(mode) {}

  void Run() {
    ir_.SetInsertPoint(llvm::BasicBlock::Create(function_.getContext(), "entry", &function_));
    wave_variable_ = ir_.CreateAlloca(ir_.getPtrTy());
    fuel_variable_ = ir_.CreateAlloca(ir_.getInt64Ty());
    ir_.CreateStore(wave, wave_variable_);
    ir_.CreateStore(ir_.CreateLoad(ir_.getInt64Ty(), Member(offsetof(Wave, fuel))), fuel_variable_);
    if (layout_.function.is_kernel) group_ = Pointer(offsetof(Wave, group));
    Emitter emitter(builder_, *this, &layout_.homes, group_);
    for (const ir::Block* block : layout_.function.blocks) {
      if (block->piece == piece_) blocks_[block] = builder_.NewBlock("block");
    }
    Dispatch(ir_.CreateLoad(ir_.getInt32Ty(), Member(offsetof(Wave, entry))));

    for (const ir::Block* block : layout_.function.blocks) {
      if (block->piece != piece_) continue;
      Open(blocks_[block]);
      if (block->index == (group_ == nullptr ? 0 : ir::Function::kWaveBlock)) StartWave();
      emitter.EmitNodes(*block);
      End(emitter, *block);
    }
    llvm::DominatorTree dominators(function_);
    llvm::PromoteMemToReg({wave_variable_, fuel_variable_}, dominators);
  }

  Value ValueOfFree(const ir::Node& node) override {
    const auto load = [&](llvm::Value* address) {
      return builder_.Uniform(node.type, ir_.CreateAlignedLoad(builder_.ContainerOf(node.type),
                                                               address, llvm::Align(4)));
    };
    const auto index = [&] {
      return Member(offsetof(Wave, sgprs) + size_t{4} * kWaveIndexRegister);
    };
    switch (node.op) {
      case ir::Op::kAddress: {
        const Value base = builder_.Uniform(
            pcode::kU64,
            LoadFixed(ir_.getInt64Ty(), builder_.At(slot_, offsetof(RegionSlot, base))));
        return builder_.Apply(Op::kAdd, base, node.immediate);
      }
      case ir::Op::kLdsBytes:
        return load(Member(offsetof(Wave, lds_bytes)));
      case ir::Op::kWaveIndex:
        return load(index());
      case ir::Op::kFirstId: {
        const Value offset =
            builder_.Apply(Op::kMultiply, load(index()), builder_.geometry.row_bytes());
        llvm::Value* ids = LoadFixed(ir_.getPtrTy(), InGroup(offsetof(GroupFrame, ids)));
        return load(ir_.CreatePtrAdd(ids, builder_.Scalar(builder_.Resize(offset, pcode::kU64))));
      }
      default:
        return load(InGroup(offsetof(GroupFrame, words) + 4 * node.immediate));
    }
  }

  llvm::Value* CallInstruction(unsigned index) override {
    return CallSlot(SlotAt(ir_.getInt32(layout_.entries.size() + index)));
  }

  void Return(llvm::Value* stop) override {
    if (stops_ == nullptr) {
      const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
      ir_.SetInsertPoint(builder_.NewBlock("return"));
      stops_ = ir_.CreatePHI(ir_.getInt8Ty(), 2);
      llvm::Value* current = ir_.CreateLoad(ir_.getPtrTy(), wave_variable_);
      SaveTurn(current);
      ir_.CreateRet(stops_);
    }
    stops_->addIncoming(stop, ir_.GetInsertBlock());
    ir_.CreateBr(stops_->getParent());
  }

 protected:
  llvm::Value* FuelAddress() override { return fuel_variable_; }

 private:
  void Open(llvm::BasicBlock* block) {
    ir_.SetInsertPoint(block);
    wave = ir_.CreateLoad(ir_.getPtrTy(), wave_variable_);
  }

  llvm::Value* InGroup(size_t offset) { return builder_.At(group_, offset); }
  llvm::Value* LoadDword(llvm::Value* address) { return ir_.CreateLoad(ir_.getInt32Ty(), address); }
  llvm::Value* AddTo(llvm::Value* address, llvm::Value* amount) {
    llvm::Value* sum = ir_.CreateAdd(LoadDword(address), amount);
    ir_.CreateStore(sum, address);
    return sum;
  }
  llvm::Value* ElementOfGroup(size_t array, llvm::Type* type, llvm::Value* index) {
    return ir_.CreateGEP(type, InGroup(array), ir_.CreateZExt(index, ir_.getInt64Ty()));
  }
  llvm::Value* Table() {
    return LoadFixed(ir_.getPtrTy(), builder_.At(slot_, offsetof(RegionSlot, table)));
  }
  llvm::Value* SlotAt(llvm::Value* index) {
    llvm::LoadInst* slot = ir_.CreateLoad(
        ir_.getPtrTy(),
        ir_.CreateGEP(ir_.getPtrTy(), Table(), ir_.CreateZExt(index, ir_.getInt64Ty())));
    slot->setAtomic(llvm::AtomicOrdering::Acquire);
    return slot;
  }
  void SetMember(size_t offset, uint32_t value) {
    ir_.CreateStore(ir_.getInt32(value), Member(offset));
  }

  // Code then goes where the condition is false.
  void When(llvm::Value* condition, llvm::function_ref<void()> end_block, bool is_rare = true) {
    llvm::Value* before = wave;
    LeaveIf(builder_, condition, end_block, is_rare);
    wave = before;
  }

  void SaveTurn(llvm::Value* current) {
    ir_.CreateStore(ir_.CreateLoad(ir_.getInt64Ty(), fuel_variable_),
                    builder_.At(current, offsetof(Wave, fuel)));
    if (group_ != nullptr) ir_.CreateStore(current, InGroup(offsetof(GroupFrame, current)));
  }

  void JumpToEntry(llvm::Value* entry) {
    ir_.CreateStore(entry, Member(offsetof(Wave, entry)));
    SaveTurn(wave);
    JumpToSlot(SlotAt(entry));
  }

  llvm::SwitchInst* Dispatch(llvm::Value* entry) {
    llvm::BasicBlock* elsewhere = builder_.NewBlock("elsewhere");
    llvm::SwitchInst* entries = ir_.CreateSwitch(entry, elsewhere);
    for (const auto& [number, block] : llvm::enumerate(layout_.entries)) {
      if (block->piece == piece_) entries->addCase(ir_.getInt32(number), blocks_[block]);
    }
    ir_.SetInsertPoint(elsewhere);
    JumpToEntry(entry);
    return entries;
  }

  void GoTo(const ir::Block* block) {
    if (block->piece == piece_) {
      ir_.CreateBr(blocks_[block]);
    } else {
      JumpToEntry(ir_.getInt32(layout_.entry_numbers.at(block)));
    }
  }

  // The scheduler has set what a kernel's waves all start with.
  void StartWave() {
    if (group_ == nullptr) {
      ir_.CreateStore(Table(), Member(offsetof(Wave, entries)));
      SetMember(offsetof(Wave, frame_bytes), layout_.homes.frame_bytes());
      return;
    }
    const auto scalar = [](size_t number) { return offsetof(Wave, sgprs) + 4 * number; };
    ir_.CreateStore(LoadDword(InGroup(offsetof(GroupFrame, index))),
                    Member(scalar(kWaveIndexRegister)));
    if (layout_.has_barriers) SetMember(scalar(kBarrierArrivalsRegister), 0);
    if (layout_.reaches_scratch) SetMember(offsetof(Wave, zeroed_scratch_dwords), 0);
    if (layout_.polls) SetMember(offsetof(Wave, polled), 0);
    if (layout_.sets_mode) SetMember(offsetof(Wave, mode), mode_);
  }

  void Suspend(Stop why, const Value& pc, const ir::Block* next) {
    SetMember(offsetof(Wave, entry), layout_.entry_numbers.at(next));
    Leave(why, pc, Value::U32(0));
  }

  // Charges a turn to the budget, unless it is the last. Code then goes on to another wave.
  void EndTurn(Stop why, const Value& pc, uint32_t entry, llvm::Value* is_unusual) {
    SetPc(pc);
    llvm::Value* budget = ir_.CreateLoad(ir_.getInt64Ty(), InGroup(offsetof(GroupFrame, budget)));
    budget =
        ir_.CreateAdd(budget, ir_.CreateSub(Burn(Value::U32(0)), ir_.getInt64(kTurnInstructions)));
    When(ir_.CreateOr(ir_.CreateIsNeg(budget), is_unusual), [&] {
      SetMember(offsetof(Wave, entry), entry);
      Return(Code(why));
    });
    ir_.CreateStore(budget, InGroup(offsetof(GroupFrame, budget)));
    ir_.CreateStore(ir_.getInt64(kTurnInstructions), fuel_variable_);
    if (layout_.has_barriers) {
      llvm::Value* index = LoadDword(InGroup(offsetof(GroupFrame, index)));
      ir_.CreateStore(ir_.getInt32(entry),
                      ElementOfGroup(offsetof(GroupFrame, entries), ir_.getInt32Ty(), index));
    }
    if (why == Stop::kBarrier)
      ir_.CreateStore(ir_.getInt32(1), InGroup(offsetof(GroupFrame, waiting)));
    if (why == Stop::kEnd && layout_.reads_ended_waves)
      AddTo(Pointer(offsetof(Wave, group_registers)), ir_.getInt32(1));
    if (next_turn_ != nullptr) {
      ir_.CreateBr(next_turn_);
    } else {
      ir_.CreateBr(next_turn_ = builder_.NewBlock("next_turn"));
      EmitNextTurn();
    }
  }

  // Waves go through a barrier in step only if each signals it once, and none waits for memory.
  void EndPhase(const Value& pc, const ir::Block* next) {
    llvm::Value* arrivals =
        LoadDword(Member(offsetof(Wave, sgprs) + size_t{4} * kBarrierArrivalsRegister));
    llvm::Value* phase = LoadDword(InGroup(offsetof(GroupFrame, phase)));
    llvm::Value* is_unusual = ir_.CreateICmpNE(arrivals, ir_.CreateAdd(phase, ir_.getInt32(1)));
    if (layout_.polls)
      is_unusual =
          ir_.CreateOr(is_unusual, ir_.CreateIsNotNull(LoadDword(Member(offsetof(Wave, polled)))));
    EndTurn(Stop::kBarrier, pc, layout_.entry_numbers.at(next), is_unusual);
  }

  void SwitchTo(llvm::Value* index) {
    wave = ir_.CreateLoad(ir_.getPtrTy(),
                          ElementOfGroup(offsetof(GroupFrame, waves), ir_.getPtrTy(), index));
    ir_.CreateStore(wave, wave_variable_);
  }

  void EmitNextTurn() {
    const auto& scopes = layout_.function.blocks;
    Open(next_turn_);
    llvm::Value* index = AddTo(InGroup(offsetof(GroupFrame, index)), ir_.getInt32(1));
    When(
        ir_.CreateICmpULT(index, LoadDword(InGroup(offsetof(GroupFrame, count)))),
        [&] {
          if (!layout_.has_barriers) return GoTo(scopes[ir::Function::kWaveBlock]);
          llvm::Value* entry =
              LoadDword(ElementOfGroup(offsetof(GroupFrame, entries), ir_.getInt32Ty(), index));
          When(ir_.CreateICmpEQ(entry, ir_.getInt32(GroupFrame::kEnded)),
               [&] { ir_.CreateBr(next_turn_); });
          SwitchTo(index);
          Dispatch(entry);
        },
        /*is_rare=*/false);

    if (layout_.has_barriers) {
      When(
          ir_.CreateIsNotNull(LoadDword(InGroup(offsetof(GroupFrame, waiting)))),
          [&] {
            ir_.CreateStore(ir_.getInt32(0), InGroup(offsetof(GroupFrame, waiting)));
            ir_.CreateStore(ir_.getInt32(UINT32_MAX), InGroup(offsetof(GroupFrame, index)));
            AddTo(InGroup(offsetof(GroupFrame, phase)), ir_.getInt32(1));
            ir_.CreateBr(next_turn_);
          },
          /*is_rare=*/false);
    }
    When(ir_.CreateIsNull(LoadDword(InGroup(offsetof(GroupFrame, later_groups)))),
         [&] { Return(Code(Stop::kEnd)); });
    StartNextGroup();
    GoTo(scopes[ir::Function::kGroupBlock]);
  }

  void StartNextGroup() {
    AddTo(InGroup(offsetof(GroupFrame, later_groups)), ir_.getInt32(UINT32_MAX));
    llvm::Value* id = ElementOfGroup(offsetof(GroupFrame, words), ir_.getInt32Ty(),
                                     LoadDword(InGroup(offsetof(GroupFrame, row_word))));
    AddTo(id, LoadDword(InGroup(offsetof(GroupFrame, row_step))));
    AddTo(InGroup(offsetof(GroupFrame, words) + size_t{4} * kGroupNumberRegister), ir_.getInt32(1));
    ir_.CreateStore(ir_.getInt32(0), InGroup(offsetof(GroupFrame, index)));
    if (layout_.has_barriers) {
      ir_.CreateStore(ir_.getInt32(0), InGroup(offsetof(GroupFrame, phase)));
      ir_.CreateStore(
             ir_.CreateVectorSplat(GroupFrame::kMaxWaves, ir_.getInt32(GroupFrame::kWaveEntry)),
             InGroup(offsetof(GroupFrame, entries)))
          ->setAlignment(llvm::Align(4));
      SwitchTo(ir_.getInt32(0));
    }
    if (layout_.has_barriers || layout_.reads_ended_waves) {
      // A workgroup with named barriers is never followed by another here.
      ir_.CreateAlignedStore(
          ir_.getIntN(32 * (kFirstNamedBarrierRegister - kFirstGroupRegister), 0),
          Pointer(offsetof(Wave, group_registers)), llvm::Align(4));
    }
    if (layout_.reaches_lds) {
      When(
          ir_.CreateIsNull(LoadDword(Member(offsetof(Wave, lds_bytes)))),
          [&] { GoTo(layout_.function.blocks[ir::Function::kGroupBlock]); }, /*is_rare=*/false);
      ir_.CreateCall(llvm::FunctionType::get(ir_.getVoidTy(), {ir_.getPtrTy()}, false),
                     Service(offsetof(Services, clear_lds)), {wave});
    }
  }

  void End(Emitter& emitter, const ir::Block& block) {
    const ir::Node& end = *block.terminator;
    const auto why = static_cast<Stop>(end.immediate);
    if (end.op == ir::Op::kLeave) {
      if (why == Stop::kEnd && group_ != nullptr)
        return EndTurn(why, emitter.Get(end[0]), GroupFrame::kEnded, ir_.getFalse());
      SetMember(offsetof(Wave, entry), 0);
      return Leave(why, emitter.Get(end[0]), emitter.Get(end[1]));
    }
    const ir::Block* next = block.successors.back();
    if (end.op == ir::Op::kBranch) {
      When(
          builder_.Scalar(emitter.Get(end[0])), [&] { GoTo(block.successors.front()); },
          block.successors.front()->frequency == 0);
      return GoTo(next);
    }
    emitter.EmitEdge(block, *next);
    if (end.op == ir::Op::kSuspend) {
      const Value pc = emitter.Get(end[0]);
      return why == Stop::kBarrier && group_ != nullptr ? EndPhase(pc, next)
                                                        : Suspend(why, pc, next);
    }
    if (end.op == ir::Op::kLoop)
      When(ir_.CreateIsNeg(Burn(Value::U32(0))),
           [&] { Suspend(Stop::kOutOfFuel, emitter.Get(end[0]), next); });
    GoTo(next);
  }

  llvm::IRBuilder<>& ir_;
  llvm::Function& function_;
  const RegionLayout& layout_;
  const unsigned piece_;
  const uint32_t mode_;
  llvm::AllocaInst* wave_variable_ = nullptr;
  llvm::AllocaInst* fuel_variable_ = nullptr;
  llvm::Value* group_ = nullptr;
  llvm::PHINode* stops_ = nullptr;
  llvm::BasicBlock* next_turn_ = nullptr;
  llvm::DenseMap<const ir::Block*, llvm::BasicBlock*> blocks_;
};

}  // namespace

RegionLayout::RegionLayout(ir::Function placed)
    : function(std::move(placed)), homes(function), entries{function.blocks.front()} {
  for (const ir::Block* block : function.blocks) {
    if (homes.IsEntry(*block)) {
      entry_numbers[block] = entries.size();
      entries.push_back(block);
    }
    has_barriers |= block->terminator->op == ir::Op::kSuspend &&
                    static_cast<Stop>(block->terminator->immediate) == Stop::kBarrier;
    for (ir::Node* each : block->nodes) {
      ir::ForEachWithin(*each, [&](const ir::Node& node) {
        const bool calls = node.op == ir::Op::kCall;  // Its pattern may do anything.
        const auto reaches = [&](Space space) {
          return calls || (ir::HasTransfer(node.op) &&
                           llvm::is_contained({space, Space::kFlat}, ir::Transfer::Of(node).space));
        };
        polls |= calls || node.op == ir::Op::kPoll;
        sets_mode |= node.op == ir::Op::kSetMode;
        has_barriers |=
            node.op == ir::Op::kWriteScalar && node.immediate == kBarrierArrivalsRegister;
        reads_ended_waves |=
            node.op == ir::Op::kReadScalar && node.immediate == kEndedWavesRegister;
        reaches_lds |= reaches(Space::kLds);
        reaches_scratch |= reaches(Space::kScratch);
      });
    }
  }
}

void EmitPiece(llvm::Module& module, const std::string& name, const Geometry& geometry,
               const RegionLayout& layout, unsigned piece, uint32_t mode) {
  Builder builder(module.getContext(), geometry);
  PieceFunction(builder, *NewSlotFunction(module, name), layout, piece, mode).Run();
}

}  // namespace wavejit::jit::x86
