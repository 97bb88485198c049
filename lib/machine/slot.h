#pragma once

#include <bit>

#include "lib/machine/memory_port.h"
#include "lib/machine/wave.h"

namespace wavejit {

using SlotFunction = Stop (*)(Wave* wave, const Slot* slot);

// A way into native code: a function, followed in memory by what it needs. For an instruction, that
// is its operands and the next slot. The function ends by jumping to another slot's, so the hot
// loop is the chain itself.
struct Slot {
  SlotFunction function;
};

// Enters a piece of a region, at Wave::entry.
struct RegionSlot {
  Slot slot;
  uint64_t base;             // The address from which the region's PCs count.
  const Slot* const* table;  // For each entry, and then for each instruction that it calls.
};

inline Stop RunSlotsWithoutMemory(Wave& wave, const Slot* first) {
  const Stop stop = first->function(&wave, first);
  asm volatile("vzeroupper");  // SSE code is slow while the upper halves are in use.
  return stop;
}

// Native code sets Wave::pc before each global access, so that the host's fault can be the wave's,
// and before any that may stray from its Bounds. A region gives the distance from its base plus
// this, which takes one host instruction.
inline constexpr uint64_t kRelativePc = 1;

inline uint64_t PcOfAccess(const Wave& wave) {
  if (wave.pc % 4 != kRelativePc) return wave.pc;
  return wave.pc + reinterpret_cast<const RegionSlot*>(wave.entries[0])->base - kRelativePc;
}

// After the host's fault, the wave's registers and fuel are stale.
inline Stop RunSlots(Wave& wave, const Slot* first, MemoryPort& port) {
  const HostGuard::Result result = HostGuard::Call(
      &wave, first, reinterpret_cast<HostGuard::Function>(first->function), *port.guard);
  asm volatile("vzeroupper");
  if (!result.has_faulted) [[likely]]
    return static_cast<Stop>(static_cast<uint8_t>(result.value));
  port.Blame(port.guard->fault);
  wave.pc = PcOfAccess(wave);
  return Stop::kMemoryFault;
}
inline Stop RunSlots(Wave& wave, const Slot* first) { return RunSlots(wave, first, *wave.port); }

// Where a wave that stands inside a region goes on. Another thread may be installing that.
inline const Slot* SlotOfEntry(const Wave& wave) {
  return __atomic_load_n(&wave.entries[wave.entry], __ATOMIC_ACQUIRE);
}

}  // namespace wavejit
