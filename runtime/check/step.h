// What the checkers are shown, and how they answer.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jit/front/facts.h"
#include "lib/machine/services.h"
#include "runtime/check/report.h"
#include "runtime/exec/group.h"

namespace wavejit::check {

struct Instruction;

// Registers as bits: the scalar ones, then the vector ones.
struct RegisterWord {
  unsigned index;
  uint64_t bits = 0;
};
using RegisterSet = std::vector<RegisterWord>;

// Instructions that can run unwatched: any waits come first, and only the last may reach memory or
// branch.
struct Stretch {
  const Slot* slot = nullptr;
  unsigned count = 0;
  Instruction* last = nullptr;
  std::vector<jit::Facts::Wait> waits;
  RegisterSet registers;
  // If the code up to the next branch reaches no memory, this runs it and any more of its kind.
  const Slot* onward = nullptr;
};

// Instructions up to one that may branch.
struct Run {
  const Slot* slot = nullptr;
  Instruction* last = nullptr;
};

// An instruction of the launch's code.
struct Instruction {
  const jit::Facts* facts;
  uint32_t number;  // Among those found so far.
  uint64_t pc;
  uint32_t mode;
  std::array<Instruction*, 2> successors = {};  // The latest two.
  const Slot* slot = nullptr;                   // Runs it alone.
  std::optional<Stretch> stretch;               // The one that starts here.
  Run run;                                      // Likewise.
  RegisterSet loaded;                           // What it writes, if it uses memory.
  uint32_t loads = 0;                           // That the wait check has tracked.
  bool is_awaited = false;                      // Whether it need not track more.
  std::optional<bool> spins;
  std::optional<bool> is_traced;
  ProfileRow counts;
};

inline bool IsExec(unsigned scalar) { return scalar / 2 == kExecRegister / 2; }

inline bool UsesMemory(const jit::Facts& facts) {
  using pcode::Unit;
  return facts.unit == Unit::kSmem || facts.unit == Unit::kVmem || facts.unit == Unit::kLds;
}

// The instruction that a wave is executing.
struct Step {
  const Group* group = nullptr;
  unsigned index = 0;
  Wave* wave = nullptr;
  Instruction* instruction = nullptr;
  uint64_t exec = 0;  // Before it.
  const Target* target = nullptr;

  const jit::Facts& facts() const { return *instruction->facts; }
};

// An access of some lanes to global memory or LDS. A scalar load has only lane 0.
struct Touch {
  bool is_lds;
  Access access;
  unsigned bytes;
  uint64_t lanes;
  const Transfer* transfer;
  uint64_t offset;

  uint64_t AddressOf(unsigned lane) const {
    const uint64_t low = transfer->low[lane] + offset;
    return is_lds ? low & UINT32_MAX : (uint64_t{transfer->high[lane]} << 32) + low;
  }
};

inline const char* RoleOf(Access access) {
  return access == Access::kLoad ? "read" : access == Access::kStore ? "write" : "atomic";
}

template <typename Visit>
void ForEachLane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

}  // namespace wavejit::check
