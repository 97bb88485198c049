#pragma once

#include <map>

#include "jit/region/lane_function.h"

namespace wavejit::jit {

// One lane's registers, as the variables of a loop. Every value is a scalar. A mask is built as for
// the whole wave, but serves only to tell what this lane's bit of it would be.
class LaneState final : public WaveState {
 public:
  using Bits = llvm::DenseMap<llvm::Value*, Value>;
  // What is known at the end of one way through a trip.
  struct Path {
    llvm::BasicBlock* block = nullptr;
    std::map<LaneFunction::Register, Value> written;
    Bits active_bits;
    Bits idle_bits;
  };

  // Starts the function and its loop.
  LaneState(Builder& builder, LaneFunction& lane);

  // False once something has been lowered that one lane cannot do alone.
  bool is_faithful() const { return is_faithful_; }
  llvm::BasicBlock* head() const { return head_; }
  Path path() const;
  void Follow(const Path& path);
  // Gives each variable that lacks them its values from the paths that go back to the head.
  void CloseLoop(std::vector<Path>& staying);
  // For code that the wave may have skipped. A scalar register that differs from `before` then
  // depends on the other lanes, but for the bits that agree.
  void Blur(const Path& before);
  void SetLaneBit(const Value& mask, bool bit);
  // Whether a mask has the same idle bits as at the start of the trip.
  bool KeepsIdleBits(unsigned number);

  Value Read(LaneFunction::Register wanted);
  Value FinishedAtStart() { return Argument(builder_.MaskType(), LaneFunction::kFinished); }
  // The bit of a lane that was inactive at the start of the trip.
  Value IdleBit(const Value& mask) { return Bit(builder_.Scalar(mask), path_.idle_bits); }
  // A call that LLVM neither moves nor removes.
  llvm::CallInst* CallStandIn(const char* name, llvm::Type* result, const Value& argument);

  Value ReadScalar(const Value& number, unsigned dword) override;
  void WriteScalar(const Value& number, unsigned dword, const Value& value) override;
  Value ReadVector(const Value& number, unsigned dword) override;
  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override;
  Value Ballot(const Value& condition, const Value& lanes) override;
  Value LaneBit(const Value& mask) override {
    return Bit(builder_.Scalar(mask), path_.active_bits);
  }
  Value Lane() override;
  // Only an active lane is sure to hold what the first of them does.
  void ReadLane(const Value& /*lane*/) override {
    is_faithful_ &= LaneBit(ReadMask(kExecRegister)).Is(1);
  }
  Value Locate(const Value& pc) override;
  llvm::Value* ReachAlone(const LaneAddresses& where, Access access, unsigned bytes) override;

  void set_site(uint32_t site) { site_ = site; }

 private:
  // Of a mask at the start of a trip.
  struct FirstBits {
    llvm::PHINode* active;
    Value idle;
  };

  Value Argument(Type type, LaneFunction::Argument argument);
  llvm::PHINode* NewVariable(llvm::Value* first);
  const FirstBits& FirstBitsOf(unsigned number);
  // The register, if the mask is its value at the start of the trip.
  std::optional<unsigned> RegisterOf(llvm::Value* mask) const;
  // LLVM must not see how such a mask was made, for the other lanes' bits are unknown.
  Value UnknownMask();
  Value Bit(llvm::Value* mask, Bits& known);
  // Gives whether this lane is among `lanes`, which must all have been active.
  Value IsAmong(const Value& lanes);

  llvm::IRBuilder<>& ir_;
  LaneFunction& lane_;
  llvm::BasicBlock* head_;
  std::map<LaneFunction::Register, llvm::PHINode*> variables_;
  std::map<unsigned, FirstBits> first_bits_;
  Path path_;
  uint32_t site_ = 0;
  uint32_t unknown_masks_ = 0;
  bool is_faithful_ = true;
};

}  // namespace wavejit::jit
