#pragma once

#include <bitset>

#include "jit/front/effects.h"
#include "jit/front/placement.h"

namespace wavejit::jit {

using ScalarSet = std::bitset<kScalarRegisters>;
using VectorSet = std::bitset<kMaxVectorRegisters>;

// One instruction of a region. Its PCs count from the region's first.
struct RegionInstruction {
  decltype(Decoded::halves) halves;
  Placement placement;
  const Effects* effects;
  llvm::SmallVector<uint8_t, 2> approximations;  // Places in Decoder::approximate().
  bool is_called = false;      // The region calls its pattern, rather than holding a copy.
  bool releases = false;       // It waits for a store, which no later one may then pass.
  bool has_all_lanes = false;  // EXEC is full before it.
};

// The registers whose values may yet be read. A vector register counts twice, for the lanes that
// are active now and for the others: a write needs EXEC's mask only if the others are live.
struct Live {
  static Live Everything() { return {~ScalarSet(), ~VectorSet(), ~VectorSet()}; }

  bool HasVector(unsigned number) const { return active[number] || inactive[number]; }

  // These two step backwards over an instruction: to just before it changed EXEC, then to its
  // start.
  void UndoExecChange(Effects::ExecChange change);
  void UndoAccesses(const RegionInstruction& instruction);

  Live& operator|=(const Live& other);
  bool operator==(const Live&) const = default;

  ScalarSet scalars;
  VectorSet active;
  VectorSet inactive;
  VectorSet called;  // Those that a called pattern reads, in memory.
};

}  // namespace wavejit::jit
