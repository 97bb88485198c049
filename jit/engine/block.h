#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "lib/machine/constant_load.h"
#include "lib/machine/slot.h"

namespace wavejit::jit {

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

// The instructions from one PC up to a branch, under one MODE.
struct Block {
  const Slot* first() const { return reinterpret_cast<const Slot*>(slots.data()); }

  LeavingSlot untranslated;
  std::atomic<const Slot*> entry = &untranslated.slot;  // What branches jump through.
  std::vector<uint64_t> slots;
  uint64_t end = 0;  // The PC after the instructions that have slots.
  bool in_region = false;
};

// A region that starts a kernel's waves itself.
struct KernelCode {
  const Slot* const* entries;
  std::span<const ConstantLoad> constant_loads;
  uint32_t frame_bytes;
  uint32_t shared_bytes;
  uint32_t instructions;
  bool has_barriers;
};

// Null until the region is ready.
using KernelVersion = std::atomic<const KernelCode*>;

}  // namespace wavejit::jit
