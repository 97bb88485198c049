#pragma once

#include "jit/ir/operands.h"
#include "jit/x86/branch.h"
#include "jit/x86/host_span.h"
#include "jit/x86/lane_addresses.h"
#include "jit/x86/wave_state.h"

namespace wavejit::jit::x86 {

// One access whose addresses have no known shape. Its data is in dwords.
class MemoryLowering {
 public:
  // Gives what an atomic stores, from the old value and one lane's operands.
  using Update = llvm::function_ref<Value(const Value& old, const Value& x, const Value& y)>;

  // `fault` ends a basic block, after a bad access.
  MemoryLowering(Builder& builder, WaveState& state, LaneAddresses where, ir::Transfer transfer,
                 llvm::function_ref<void()> fault)
      : builder_(builder),
        ir_(builder.ir),
        state_(state),
        where_(std::move(where)),
        bytes_(transfer.bytes),
        method_(transfer.method),
        fault_(fault) {}

  // Without `varies`, all lanes must have one address.
  std::vector<Value> Load(bool varies);
  void Store(llvm::ArrayRef<Value> dwords);
  Value Atomic(const Value& x, const Value& y, Update update);
  // The lanes are a bool, without which it reads nothing.
  std::vector<Value> ScalarLoad();

 private:
  void StoreIfConsecutive(llvm::ArrayRef<Value> dwords, llvm::function_ref<void()> otherwise);
  void Scatter(llvm::ArrayRef<Value> dwords);
  void OfferProbes(Choice& choice);

  // memory_in_scratch.cpp has these two.
  std::vector<Value> LoadFromScratch();
  void StoreToScratch(llvm::ArrayRef<Value> dwords);

  // memory_at_one_address.cpp has the next seven.
  std::vector<Value> LoadFromOneAddress();
  void StoreToOneAddress(llvm::ArrayRef<Value> dwords);
  void OfferLoneLane(Choice& choice, llvm::function_ref<Value(llvm::Value* host)> arm);
  void StoreDwords(llvm::ArrayRef<Value> dwords, llvm::Value* host);
  // Whether the last active lane reaches the site's mapping, and the host address.
  std::pair<Value, llvm::Value*> TranslateOne();
  std::vector<Value> OfLastLane(llvm::ArrayRef<Value> dwords);
  std::vector<Value> LoadDwords(llvm::Value* host);

  std::vector<Value> LoadByService();
  void StoreByService(llvm::ArrayRef<Value> dwords);
  HostSpan Span();
  // For a load that reads for inactive lanes too.
  HostSpan SpanForEveryLane();
  llvm::Value* DataRow(unsigned dword);
  void Move(Access access);
  // Gives each active lane its host pointer, in the data rows.
  void FindAtomicPointers();
  void FaultUnless(llvm::Value* fine);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveState& state_;
  const LaneAddresses where_;
  const unsigned bytes_;
  const ir::Transfer::Method method_;
  const llvm::function_ref<void()> fault_;
};

}  // namespace wavejit::jit::x86
