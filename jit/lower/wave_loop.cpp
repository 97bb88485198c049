#include "jit/lower/wave_loop.h"

#include "lib/machine/work_item_ids.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace wavejit::jit {
namespace {

using InWave = WorkItemIds::InWave;
using Pieces = WorkItemIds::Pieces;

size_t PiecesOffset(unsigned piece) { return offsetof(InWave, pieces) + sizeof(Pieces) * piece; }

size_t ScalarOffset(unsigned number) { return offsetof(Wave, sgprs) + sizeof(uint32_t) * number; }

bool MayUse(const llvm::Instruction& instruction, const llvm::Value* object) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return llvm::any_of(call->args(), [&](const llvm::Value* each) {
      return llvm::getUnderlyingObject(each) == object;
    });
  }
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && llvm::getUnderlyingObject(address) == object &&
         !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

}  // namespace

WaveLoop::WaveLoop(Builder& builder, WaveState& state, GroupShape shape, uint32_t first_mode)
    : builder_(builder),
      ir_(builder.ir),
      state_(state),
      groups_(builder, state, shape.id_register),
      hoister_(builder, groups_),
      shape_(shape),
      entry_mode_(first_mode),
      first_mode_(first_mode) {
  llvm::Type* i32 = ir_.getInt32Ty();
  {
    const InPrologue in_prologue(*this);
    waves_ = state.LoadFixed(i32, state.Member(ScalarOffset(kWavesInGroupRegister)));
    ids_ = state.LoadFixed(ir_.getPtrTy(), state.Member(offsetof(Wave, work_item_ids)));
    for (unsigned row = 0; row < WorkItemIds::kRows; ++row) {
      llvm::Value* highest =
          builder.At(ids_, offsetof(WorkItemIds, highest) + sizeof(uint32_t) * row);
      highest_ids_.push_back(builder.Uniform(pcode::kU32, state.LoadFixed(i32, highest)));
    }
  }
  Open(builder.Scalar(groups_.ReadEachTime(kWaveIndexRegister)));
}

void WaveLoop::Open(llvm::Value* first) {
  llvm::Type* i32 = ir_.getInt32Ty();
  llvm::BasicBlock* before = ir_.GetInsertBlock();
  llvm::BasicBlock* body = builder_.NewBlock("wave");
  ir_.CreateBr(body);
  ir_.SetInsertPoint(body);
  llvm::PHINode* index = ir_.CreatePHI(i32, 2);
  index->addIncoming(first, before);
  wave_index_ = builder_.Uniform(pcode::kU32, index);
  wave_ids_ = ir_.CreateGEP(llvm::ArrayType::get(i32, builder_.geometry.wave_size), ids_,
                            ir_.CreateZExt(index, ir_.getInt64Ty()));
  first_exec_ = Value::Known(builder_.MaskType(), LowBits(shape_.lanes));
  if (!shape_.is_ragged()) return;
  wave_pieces_ = ir_.CreateGEP(llvm::ArrayType::get(ir_.getInt8Ty(), sizeof(InWave)),
                               builder_.At(ids_, offsetof(WorkItemIds, waves)),
                               ir_.CreateZExt(index, ir_.getInt64Ty()));
  first_exec_ = LoadOfWave(builder_.MaskType(), offsetof(InWave, lanes));
  item_masks_.emplace(builder_.Scalar(first_exec_));
}

void WaveLoop::PrepareWave(llvm::Value* index, unsigned phase, uint32_t mode) {
  ir_.CreateStore(index, state_.Member(ScalarOffset(kWaveIndexRegister)));
  ir_.CreateStore(ir_.getInt32(phase), state_.Member(ScalarOffset(kBarrierArrivalsRegister)));
  ir_.CreateStore(ir_.getInt32(mode), state_.Member(offsetof(Wave, mode)));
  ir_.CreateStore(ir_.getInt32(0), state_.Member(offsetof(Wave, polled)));
  ir_.CreateStore(ir_.getInt32(0), state_.Member(offsetof(Wave, zeroed_scratch_dwords)));
}

void WaveLoop::PreparePhase(unsigned phase, uint32_t mode) {
  ir_.CreateStore(ir_.getInt32(phase), state_.Member(offsetof(Wave, shortcut_phase)));
  PrepareWave(ir_.getInt32(0), phase, mode);
}

void WaveLoop::Close(unsigned count) {
  auto* index = llvm::cast<llvm::PHINode>(builder_.Scalar(wave_index_));
  llvm::BasicBlock* again = builder_.NewBlock("next_wave");
  llvm::BasicBlock* done = builder_.NewBlock("last_wave");
  auto* left = llvm::cast<llvm::Instruction>(state_.Burn(Value::U32(count)));
  latches_.push_back({index, llvm::cast<llvm::LoadInst>(left->getOperand(0)),
                      llvm::cast<llvm::StoreInst>(left->user_back()), again});
  llvm::Value* next = ir_.CreateAdd(index, ir_.getInt32(1));
  ir_.CreateCondBr(ir_.CreateICmpULT(next, waves_), again, done);

  ir_.SetInsertPoint(again);
  PrepareWave(next, phase_, first_mode_);
  index->addIncoming(next, again);
  ir_.CreateBr(index->getParent());
  ir_.SetInsertPoint(done);
}

void WaveLoop::CloseGroup() {
  groups_.Close([&] { PreparePhase(0, entry_mode_); });
}

void WaveLoop::Reopen(uint32_t first_mode) {
  NoteAcquire();
  first_mode_ = first_mode;
  PreparePhase(++phase_, first_mode_);
  Open(ir_.getInt32(0));
}

void WaveLoop::Finish() {
  groups_.Finish();
  if (latches_.empty()) return;
  const llvm::LoopInfo loops(llvm::DominatorTree(*latches_.front().block->getParent()));
  for (const Latch& latch : latches_) {
    const llvm::Loop* loop = loops.getLoopFor(latch.index->getParent());
    if (loop != nullptr && loop->getLoopLatch() == latch.block) DeferStores(latch, *loop);
  }
}

// A wave of a short kernel would make more stores to the Wave than to memory. If nothing in the
// loop can see them, they wait until it ends.
void WaveLoop::DeferStores(const Latch& latch, const llvm::Loop& loop) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& each : *block) {
      if (block == latch.block || &each == latch.fuel || &each == latch.burn) continue;
      if (MayUse(each, state_.wave())) return;
    }
  }
  llvm::BasicBlock* before = latch.index->getIncomingBlock(0);
  ir_.SetInsertPoint(before->getTerminator());
  llvm::PHINode* fuel = llvm::PHINode::Create(ir_.getInt64Ty(), 2, "", latch.index->getIterator());
  fuel->addIncoming(state_.Burn(Value::U32(0)), before);
  llvm::Value* left = latch.burn->getValueOperand();
  fuel->addIncoming(left, latch.block);

  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto& [from, to] : exits) {
    llvm::Value* now = from == latch.burn->getParent() ? left : fuel;
    ir_.SetInsertPoint(llvm::SplitEdge(from, to)->getTerminator());
    ir_.CreateStore(latch.index, state_.Member(ScalarOffset(kWaveIndexRegister)));
    ir_.CreateStore(now, state_.Member(offsetof(Wave, fuel)));
  }
  latch.fuel->replaceAllUsesWith(fuel);
  latch.fuel->eraseFromParent();
  latch.burn->eraseFromParent();
  latch.block->erase(latch.block->begin(), latch.block->getTerminator()->getIterator());
}

bool WaveLoop::CanLoadEarly(const Value& address) const {
  if (has_written_ || !may_have_acquired_) return !has_written_;
  if (address.kind != Value::kUniform) return false;
  llvm::SetVector<const llvm::Value*> sources;
  sources.insert(address.parts[0]);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (llvm::isa<llvm::Constant>(sources[i]) || constant_pointers.contains(sources[i])) continue;
    if (!llvm::isa<llvm::Instruction>(sources[i]) || llvm::isa<llvm::LoadInst>(sources[i])) {
      return false;
    }
    sources.insert_range(llvm::cast<llvm::User>(sources[i])->operand_values());
  }
  return true;
}

llvm::Value* WaveLoop::Parked() {
  llvm::Type* pointer = ir_.getPtrTy();
  llvm::Value* all = state_.LoadFixed(pointer, state_.Member(offsetof(Wave, parked)));
  llvm::Value* index = builder_.Scalar(builder_.Resize(wave_index_, pcode::kU64));
  return ir_.CreateLoad(pointer, ir_.CreateGEP(pointer, all, index));
}

bool WaveLoop::IsEveryItem(const Value& lanes) const {
  return lanes.type.bits == first_exec_.type.bits && lanes.HasBitsOf(first_exec_);
}

bool WaveLoop::HasOnlyItems(const Value& lanes) {
  if (lanes.kind == Value::kVarying) return false;
  if (item_masks_) return item_masks_->Covers(builder_.Scalar(lanes));
  const llvm::DataLayout& layout = groups_.end_of_prologue()->getDataLayout();
  return llvm::computeKnownBits(builder_.Scalar(lanes), layout).countMaxActiveBits() <=
         shape_.lanes;
}

llvm::Value* WaveLoop::IdAddress(unsigned row, unsigned lane) {
  return builder_.At(wave_ids_, offsetof(WorkItemIds, rows) + sizeof(WorkItemIds::rows[0]) * row +
                                    sizeof(uint32_t) * lane);
}

Value WaveLoop::Id(unsigned row, unsigned lane) {
  return builder_.Uniform(pcode::kU32, state_.LoadFixed(ir_.getInt32Ty(), IdAddress(row, lane)));
}

Value WaveLoop::LoadOfWave(Type type, size_t offset) {
  return builder_.Uniform(
      type, state_.LoadFixed(builder_.ContainerOf(type), builder_.At(wave_pieces_, offset)));
}

Value WaveLoop::LanesOfPiece(unsigned piece) {
  return LoadOfWave(builder_.MaskType(), PiecesOffset(piece) + offsetof(Pieces, lanes));
}

Value WaveLoop::OriginOfPiece(unsigned chunk, unsigned piece, unsigned row) {
  return LoadOfWave(pcode::kI32, PiecesOffset(piece) + offsetof(Pieces, origins) +
                                     sizeof(Pieces::Ids) * chunk + sizeof(int32_t) * row);
}

}  // namespace wavejit::jit
