#pragma once

#include <map>

#include "jit/region/lane_function.h"

namespace wavejit::jit {

// One lane's registers, as the variables of a loop. Every value is a scalar. A mask is built as for
// the whole wave, but serves only to tell what this lane's bit of it would be.
class LaneState final : public WaveState {
 public:
  // Starts the function and its loop.
  LaneState(Builder& builder, LaneFunction& lane);

  // False once something has been lowered that one lane cannot do alone.
  bool is_faithful() const { return is_faithful_; }
  // Afterwards, code goes after the loop.
  void CloseLoop(const Value& repeats);

  Value Read(LaneFunction::Register wanted);
  Value FinishedAtStart() { return Argument(builder_.MaskType(), LaneFunction::kFinished); }
  // The bit of a lane that was inactive at the start of the trip.
  Value IdleBit(const Value& mask) { return Bit(builder_.Scalar(mask), idle_bits_); }
  // A call that LLVM neither moves nor removes.
  llvm::CallInst* CallStandIn(const char* name, llvm::Type* result, const Value& argument);

  Value ReadScalar(const Value& number, unsigned dword) override;
  void WriteScalar(const Value& number, unsigned dword, const Value& value) override;
  Value ReadVector(const Value& number, unsigned dword) override;
  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override;
  Value Ballot(const Value& condition, const Value& lanes) override;
  Value LaneBit(const Value& mask) override { return Bit(builder_.Scalar(mask), active_bits_); }
  Value Lane() override;
  Value Locate(const Value& pc) override;
  llvm::Value* ReachAlone(const LaneAddresses& where, Access access, unsigned bytes) override;

  void set_site(uint32_t site) { site_ = site; }

 private:
  using Bits = llvm::DenseMap<llvm::Value*, Value>;
  struct Variable {
    llvm::PHINode* at_start = nullptr;
    Value value;
  };

  Value Argument(Type type, LaneFunction::Argument argument);
  Value Bit(llvm::Value* mask, Bits& known);
  // Gives whether this lane is among `lanes`, which must all have been active.
  Value IsAmong(const Value& lanes);

  llvm::IRBuilder<>& ir_;
  LaneFunction& lane_;
  llvm::BasicBlock* head_;
  std::map<std::pair<bool, unsigned>, Variable> variables_;
  Bits active_bits_;
  Bits idle_bits_;
  uint32_t site_ = 0;
  uint32_t ballots_ = 0;
  bool is_faithful_ = true;
};

}  // namespace wavejit::jit
