#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "lib/machine/wave.h"

namespace wavejit::jit {

struct Slot;
using SlotFunction = Stop (*)(Wave* wave, const Slot* slot);

// A predecoded instruction: a function, followed in memory by its operands and the next slot. The
// function ends by jumping to another slot's, so the hot loop is the chain itself.
struct Slot {
  SlotFunction function;
};

inline Stop RunSlots(Wave& wave, const Slot* first) {
  const Stop stop = first->function(&wave, first);
  asm volatile("vzeroupper");  // SSE code is slow while the upper halves are in use.
  return stop;
}

// A slot that gives the wave back.
struct LeavingSlot {
  static Stop Leave(Wave* wave, const Slot* slot) {
    const auto* self = reinterpret_cast<const LeavingSlot*>(slot);
    wave->pc = self->pc;
    wave->fuel -= self->count;
    return self->why;
  }

  Slot slot = {Leave};
  uint64_t pc = 0;
  uint32_t count = 0;
  Stop why = Stop::kContinue;
};

// The workgroups that a shortcut is compiled for. See region/shortcut.h. In a regular one, all
// waves have the same lanes, and only x changes within each run of them. Others are ragged, and
// then `run` and `lanes` hold for their full waves.
struct GroupShape {
  bool is_ragged() const { return pieces != 0; }

  uint32_t run = 0;     // It divides their width, and the length of a host vector.
  uint32_t lanes = 0;   // In each wave. If that is not all of them, a workgroup is one wave.
  uint32_t pieces = 0;  // The most in a host vector, as WorkItemIds counts them.
  uint32_t id_register =
      kScalarRegisters;  // The scalar with their id along the row, if there is one.
  uint32_t axis = 0;     // Runs go along it, and so does their width. The lengths before it are 1.
  bool has_one_item = false;  // Whatever the fields above say. Only lone loops go by it.
};

struct ShortcutNeeds {
  GroupShape shape;  // Zeros for no shortcut.
  uint32_t barriers = 0;
};

// The registers that may be read before they are written. It leaves out those that are always set:
// v0, the scalars before kFirst, and those from EXEC on.
struct LiveIn {
  static constexpr unsigned kFirst = 20;

  std::vector<uint16_t> scalars;
  std::vector<uint16_t> vectors;
  // Those that only a call makes live, the first scalars included. A shortcut ignores them.
  std::vector<uint16_t> unnamed_scalars;
  std::vector<uint16_t> unnamed_vectors;
  const Slot* shortcut = nullptr;
  ShortcutNeeds shortcut_needs;
};

// The instructions from one PC up to a branch, under one MODE.
struct Block {
  LeavingSlot untranslated;
  std::atomic<const Slot*> entry = &untranslated.slot;  // What branches jump through.
  std::atomic<const LiveIn*> live_in = nullptr;         // Known where a region starts.
  std::vector<uint64_t> slots;
  uint64_t end = 0;  // The PC after the instructions that have slots.
  bool in_region = false;
  bool explored = false;  // Whether a region has been tried from here.

  const Slot* first() const { return reinterpret_cast<const Slot*>(slots.data()); }
};

}  // namespace wavejit::jit
