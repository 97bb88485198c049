#pragma once

#include <map>

#include "jit/lower/branch.h"
#include "jit/lower/lane_addresses.h"

namespace wavejit::jit {

// The ReadAhead buffers on one function's stack. They serve loads in which each lane walks a row of
// its own, so that one transposed copy of the rows' next bytes replaces many gathers.
class ReadAheadBuffers {
 public:
  static constexpr unsigned kCount = 8;

  // No buffer is in use where this is made, which must come before every load.
  explicit ReadAheadBuffers(Builder& builder);

  // Ends the use of every buffer, for memory may have changed.
  void Forget();

 private:
  friend class ReadAheadLoad;

  Builder& builder_;
  llvm::Value* states_;  // A byte for each buffer.
  unsigned taken_ = 0;
  std::map<uint64_t, unsigned> by_origin_;
};

class ReadAheadLoad {
 public:
  // `refill` is Services::read_ahead.
  ReadAheadLoad(ReadAheadBuffers& buffers, const LaneAddresses& where, unsigned bytes,
                llvm::Value* site, llvm::Value* refill);

  // Whether an earlier load took its address from the same register.
  bool is_shared() const { return is_shared_; }
  // Adds an arm for data that the buffer holds. `offer_direct` adds those that need no gather; they
  // are passed over while the addresses have lately been scattered.
  void Offer(Choice& choice, llvm::function_ref<void()> offer_direct);

 private:
  llvm::Value* Member(size_t offset) { return builder_.At(buffer_, offset); }
  Value LoadMember(size_t offset);
  // If so, a copy is made at the first load of a row, and otherwise once it has proved long.
  Value LanesWalk();
  void SetLanesWalk(const Value& walk);
  void Remember();
  // How far all the lanes' addresses have moved from those remembered, or else a huge u64.
  Value Step();
  // Gives the data's place in each lane's bytes, or else all ones.
  Value Locate();
  void FetchAhead();
  Value Load(const Value& place);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  const LaneAddresses& where_;
  unsigned bytes_;
  llvm::Value* site_;
  llvm::Value* refill_;
  bool is_shared_ = false;
  llvm::Value* state_;
  llvm::Value* buffer_;
};

}  // namespace wavejit::jit
