#pragma once

#include "jit/lower/branch.h"
#include "jit/lower/host_span.h"
#include "jit/lower/lane_addresses.h"
#include "jit/lower/wave_state.h"

namespace wavejit::jit {

// The memory accesses of one instruction, which a bad access stops at `pc`.
class MemoryLowering {
 public:
  // Gives what an atomic stores, from the old value and one lane's operands.
  using Update = llvm::function_ref<Value(const Value& old, const Value& x, const Value& y)>;

  MemoryLowering(Builder& builder, WaveState& state, Value pc, Value count)
      : builder_(builder),
        ir_(builder.ir),
        state_(state),
        pc_(std::move(pc)),
        count_(std::move(count)) {}

  Value Load(const LaneAddresses& where, Type type);
  void Store(const LaneAddresses& where, const Value& value);
  Value Atomic(const LaneAddresses& where, const Value& x, const Value& y, Update update);
  // Reads nothing unless `wanted`.
  Value ScalarLoad(const Value& address, Type type, const Value& wanted);
  Value Clock();

 private:
  // These two test the addresses at run time.
  std::vector<Value> LoadByShape(const LaneAddresses& where, unsigned bytes);
  void StoreByShape(const LaneAddresses& where, llvm::ArrayRef<Value> dwords, unsigned bytes);
  // memory_in_shortcut.cpp has these seven. The first gives a StridedAccess or a RaggedAccess.
  template <typename Regular>
  std::optional<Regular> Try(const LaneAddresses& where, Access access, unsigned bytes);
  HostSpan SpanInShortcut(const LaneAddresses& where, Access access);
  // The host's address, if all lanes have one that can be hoisted. Otherwise null.
  llvm::Value* TryOneAddress(const LaneAddresses& where, Access access, unsigned bytes);
  Value LoadInShortcut(const LaneAddresses& where, Type type);
  void StoreInShortcut(const LaneAddresses& where, llvm::ArrayRef<Value> dwords, unsigned bytes);
  void StoreInRegularShortcut(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                              unsigned bytes);
  void StoreInRaggedShortcut(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                             unsigned bytes);
  // memory_in_scratch.cpp has these two.
  std::vector<Value> LoadFromScratch(const LaneAddresses& where, unsigned bytes);
  void StoreToScratch(const LaneAddresses& where, llvm::ArrayRef<Value> dwords, unsigned bytes);
  // memory_at_one_address.cpp has these seven.
  std::vector<Value> LoadFromOneAddress(const LaneAddresses& where, unsigned bytes);
  void StoreToOneAddress(const LaneAddresses& where, llvm::ArrayRef<Value> dwords, unsigned bytes);
  // Whether any lane reaches the site's mapping, and the host address.
  std::pair<Value, llvm::Value*> TranslateOne(const LaneAddresses& where, Access access,
                                              unsigned bytes);
  std::vector<Value> OfLastLane(llvm::ArrayRef<Value> dwords, const Value& lanes);
  Value LoadOne(llvm::Value* host, Type type);
  std::vector<Value> LoadDwords(llvm::Value* host, unsigned bytes);
  void StoreOne(llvm::Value* host, llvm::ArrayRef<Value> dwords, unsigned bytes);
  // A masked store is slow without mask registers.
  void StoreIfFull(const LaneAddresses& where, uint64_t full,
                   llvm::function_ref<void(const Value&)> store,
                   llvm::function_ref<void()> otherwise);
  // Each adds arms to a load.
  void OfferDirect(Choice& choice, const LaneAddresses& where, unsigned bytes);
  void OfferReadAhead(Choice& choice, ReadAheadBuffers& buffers, const LaneAddresses& where,
                      unsigned bytes);
  std::vector<Value> LoadByService(const LaneAddresses& where, unsigned bytes);
  void StoreByService(const LaneAddresses& where, llvm::ArrayRef<Value> dwords, unsigned bytes);
  void NoteWrite(Space space, bool swaps = false);
  llvm::Value* SiteOf(Access access);
  HostSpan SpanOf(Space space, Access access);
  // For a load that reads for inactive lanes too.
  HostSpan SpanForEveryLane(const LaneAddresses& where);
  llvm::Value* DataRow(unsigned dword);
  void Move(const LaneAddresses& where, Access access, unsigned bytes);
  void FaultUnless(llvm::Value* fine);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveState& state_;
  Value pc_;
  Value count_;
};

}  // namespace wavejit::jit
