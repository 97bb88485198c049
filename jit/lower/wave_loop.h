#pragma once

#include <optional>
#include <utility>

#include "jit/lower/hoister.h"
#include "jit/lower/item_masks.h"
#include "jit/lower/wave_state.h"
#include "jit/slot.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Loop;
}

namespace wavejit::jit {

// Host loops over the remaining waves of a workgroup, which share one Wave. There is one for each
// phase between barriers. What is the same for all waves is computed and tested once, in a
// prologue.
class WaveLoop {
 public:
  // Sends code to the prologue, or else the guard, while it lives. Its operands must be hoisted.
  class InPrologue : llvm::IRBuilderBase::InsertPointGuard {
   public:
    explicit InPrologue(WaveLoop& loop) : InsertPointGuard(loop.ir_) {
      loop.ir_.SetInsertPoint(loop.hoister_.place());
    }
  };

  // Ends the entry block. Code then goes to the loop's body.
  WaveLoop(Builder& builder, WaveState& state, GroupShape shape, uint32_t first_mode);
  // Ends the body for a wave that ran `count` instructions. Code then follows the last wave.
  void Close(unsigned count);
  // Follows Close, once every wave is at a barrier. Code then goes to the next loop's body.
  void Reopen(uint32_t first_mode);
  // Follows Close, once every wave has ended. Code then follows the last workgroup.
  void CloseGroup();
  // Follows all other code.
  void Finish();
  GroupLoop& groups() { return groups_; }
  // How many barriers the current loop comes after.
  unsigned phase() const { return phase_; }
  // The Wave that holds the current wave's registers while it waits at a barrier.
  llvm::Value* Parked();

  Hoister& hoister() { return hoister_; }
  bool Hoist(const Value& value) { return hoister_.Hoist(value); }
  void Assume(const Value& condition) { hoister_.Assume(condition); }

  // A wave must see its own writes, so loads are not hoisted past one.
  void NoteWrite() { has_written_ = true; }
  // A barrier, or any read of another wave's flag, may be an acquire within the workgroup.
  void NoteAcquire() { may_have_acquired_ = true; }
  // Whether a load from this hoisted address gives the same in the prologue.
  bool CanLoadEarly(const Value& address) const;
  // The scalars from which only the addresses of the launch's constants follow.
  llvm::DenseSet<const llvm::Value*> constant_pointers;
  // Another wave may have written. The scheduler must also learn of it when the turn ends.
  void NotePoll() { has_polled_ = has_written_ = true; }
  bool has_polled() const { return has_polled_; }
  // A load that is hoisted past a branch may be one that no wave reaches.
  void NoteBranch() { has_branched_ = true; }
  bool has_branched() const { return has_branched_; }

  // Gives whether no earlier access has prefetched this part of the memory at an address.
  bool ClaimPrefetch(llvm::Value* address, uint64_t part) {
    return prefetched_.insert({address, part}).second;
  }

  const GroupShape& shape() const { return shape_; }
  // The current wave's lanes that stand for work-items.
  const Value& FirstExec() const { return first_exec_; }
  bool IsEveryItem(const Value& lanes) const;
  // Whether the mask is known to have only lanes that stand for work-items.
  bool HasOnlyItems(const Value& lanes);
  const Value& wave_index() const { return wave_index_; }
  // Where the current wave's `lane` has its id, in a row of WorkItemIds.
  llvm::Value* IdAddress(unsigned row, unsigned lane);
  Value Id(unsigned row, unsigned lane);
  // As WorkItemIds::Pieces has them.
  Value LanesOfPiece(unsigned piece);
  Value OriginOfPiece(unsigned chunk, unsigned piece, unsigned row);
  const Value& HighestId(unsigned row) const { return highest_ids_[row]; }

  // About progressions whose step from lane to lane only the launch knows.
  struct {
    bool allowed = true;  // Whether they may be assumed not to wrap.
    bool assumed = false;
    bool used = false;  // As an address.
  } late_steps;
  // Set by an access whose lanes may lie far apart.
  bool scatters = false;

 private:
  // The code with which a loop goes on to the next wave.
  struct Latch {
    llvm::PHINode* index;
    llvm::LoadInst* fuel;
    llvm::StoreInst* burn;
    llvm::BasicBlock* block;  // It prepares the wave.
  };

  void Open(llvm::Value* first);
  void PrepareWave(llvm::Value* index, unsigned phase, uint32_t mode);
  void PreparePhase(unsigned phase, uint32_t mode);
  void DeferStores(const Latch& latch, const llvm::Loop& loop);
  Value LoadOfWave(Type type, size_t offset);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveState& state_;
  GroupLoop groups_;
  Hoister hoister_;
  llvm::DenseSet<std::pair<llvm::Value*, uint64_t>> prefetched_;
  std::vector<Latch> latches_;
  Value wave_index_;
  llvm::Value* waves_;
  llvm::Value* ids_;
  llvm::Value* wave_ids_ = nullptr;
  llvm::Value* wave_pieces_ = nullptr;
  Value first_exec_;
  std::optional<ItemMasks> item_masks_;  // If the shape is ragged.
  std::vector<Value> highest_ids_;
  GroupShape shape_;
  uint32_t entry_mode_;
  uint32_t first_mode_;  // Of the phase.
  unsigned phase_ = 0;
  bool has_written_ = false;
  bool may_have_acquired_ = false;
  bool has_polled_ = false;
  bool has_branched_ = false;
};

}  // namespace wavejit::jit
