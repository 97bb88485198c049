#pragma once

#include "lib/machine/wave.h"

namespace wavejit {

using SlotFunction = Stop (*)(Wave* wave, const Slot* slot);

// A way into native code: a function, followed in memory by what it needs. For an instruction, that
// is its operands and the next slot. The function ends by jumping to another slot's, so the hot
// loop is the chain itself.
struct Slot {
  SlotFunction function;
};

inline Stop RunSlots(Wave& wave, const Slot* first) {
  const Stop stop = first->function(&wave, first);
  asm volatile("vzeroupper");  // SSE code is slow while the upper halves are in use.
  return stop;
}

// Where a wave that stands inside a region goes on. Another thread may be installing that.
inline const Slot* SlotOfEntry(const Wave& wave) {
  return __atomic_load_n(&wave.entries[wave.entry], __ATOMIC_ACQUIRE);
}

// Enters a piece of a region, at Wave::entry.
struct RegionSlot {
  Slot slot;
  uint64_t base;             // The address from which the region's PCs count.
  const Slot* const* table;  // For each entry, and then for each instruction that it calls.
};

}  // namespace wavejit
