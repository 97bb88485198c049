#pragma once

#include <map>

#include "jit/lower/builder.h"
#include "jit/lower/lane_addresses.h"
#include "lib/machine/wave.h"

namespace wavejit::jit {

class ReadAheadBuffers;

// What has been found out about the addresses in a register.
struct AddressShape {
  llvm::Value* consecutive = nullptr;  // Within each chunk, and likewise the next two.
  llvm::Value* uniform = nullptr;
  llvm::Value* in_window = nullptr;
  llvm::Value* high = nullptr;  // The high word of every lane, in place.
  Value::Parts firsts;          // The low word of each chunk's first lane.
  llvm::Value* lowest = nullptr;
  llvm::Value* highest = nullptr;
};
// By the address's origin and the kind of access.
using AddressShapes = std::map<std::pair<uint64_t, unsigned>, AddressShape>;

// How lowered code reaches a Wave. This class keeps every register in memory.
class WaveState {
 public:
  WaveState(Builder& builder, llvm::Value* wave) : builder_(builder), wave_(wave) {}
  virtual ~WaveState() = default;

  // Each reaches the register `dword` places after `number`, and values are u32s.
  virtual Value ReadScalar(const Value& number, unsigned dword);
  virtual void WriteScalar(const Value& number, unsigned dword, const Value& value);
  virtual Value ReadVector(const Value& number, unsigned dword);
  // Writes consecutive registers, in the lanes of the mask `lanes`.
  virtual void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes);
  Value ReadScalars(Type type, const Value& number);
  Value ReadMask(unsigned number) { return ReadScalars(builder_.MaskType(), Value::U32(number)); }
  void WriteMask(unsigned number, const Value& mask);

  virtual Value Ballot(const Value& condition, const Value& lanes);
  virtual Value LaneBit(const Value& mask) { return builder_.LaneBit(mask); }
  virtual Value Lane() { return builder_.Lane(); }
  // Says that the instruction cannot be run for one lane at a time.
  virtual void NeedWave() {}
  // Says that the instruction may use inactive lanes.
  virtual void CrossLanes() {}
  // Likewise, for a value that is taken from another lane.
  virtual void ReadLane(const Value& /*lane*/) {}
  // Says that the instruction looks at how its operands were made.
  virtual void NoteIdiom() {}
  // `swaps` for an atomic with two operands.
  virtual void NoteStore(bool /*swaps*/) {}
  // Says that global memory may read differently after this instruction.
  virtual void NoteGlobalChange() {}
  virtual void WaitFor(const Value& /*kinds*/, const Value& /*count*/) {}
  virtual void CountedBy(const Value& /*kind*/) {}
  // Turns a Placement's PC into an address.
  virtual Value Locate(const Value& pc) { return pc; }
  // A u32 that tells the instruction at `pc` from others that reach memory.
  virtual Value SiteNumber(const Value& pc);
  // Null if shapes are not kept between instructions.
  virtual AddressShapes* shapes() { return nullptr; }
  // Null if the instruction's loads are not to read ahead.
  virtual ReadAheadBuffers* read_ahead() { return nullptr; }
  // Null unless an access to one address is to read its site ahead of time, at the end of this
  // block.
  virtual llvm::BasicBlock* place_for_sites() { return nullptr; }
  // The host address of an access if only one lane is being run, and otherwise null. For a scalar
  // load, `where.lanes` is a bool.
  virtual llvm::Value* ReachAlone(const LaneAddresses& /*where*/, Access /*access*/,
                                  unsigned /*bytes*/) {
    return nullptr;
  }

  // Ends the current basic block by giving the wave back, after `count` uncounted instructions.
  void Leave(Stop why, const Value& pc, const Value& count);
  void LeaveIfOutOfFuel(llvm::Value* fuel, const Value& pc);

  llvm::Value* wave() const { return wave_; }
  llvm::Value* Member(size_t offset) { return builder_.At(wave_, offset); }
  // A member that does not change while the wave lives.
  llvm::Value* LoadFixed(llvm::Type* type, llvm::Value* address);
  // A member of Services.
  llvm::Value* Service(size_t offset);
  // Gives the fuel that is left.
  llvm::Value* Burn(const Value& count);

  Value unburnt = Value::U32(0);  // Instructions that Burn adds to its count.

 protected:
  llvm::Value* ScalarAddress(const Value& number, unsigned dword);
  llvm::Value* VectorAddress(const Value& number, unsigned dword);

  Builder& builder_;

 private:
  llvm::Value* RegisterAddress(size_t file, unsigned count, unsigned stride, const Value& number,
                               unsigned dword);

  llvm::Value* wave_;
};

}  // namespace wavejit::jit
