// The scheduler's side of named barriers and the cluster's. specs/gfx1250/barriers.pcode has the
// waves' side, and the same layouts.
#pragma once

#include <bit>
#include <cstdint>

#include "lib/machine/wave.h"

namespace wavejit {

// One group register.
struct CountingBarrier {
  static CountingBarrier In(const GroupRegisters& registers, unsigned number) {
    return std::bit_cast<CountingBarrier>(registers[number - kFirstGroupRegister]);
  }

  void Leave() {
    --members;
    if (members != signals || members == 0) return;
    signals = 0;
    ++completions;
  }

  uint8_t signals = 0;
  uint8_t members = 0;
  uint16_t completions = 0;
};

// What a wave leaves in kRequestRegister when it yields.
struct Request {
  bool is_interrupt() const { return (bits >> 31) != 0; }
  uint32_t payload() const { return bits & 0xffffff; }

  // For a barrier, known by its register, to have completed that often.
  bool is_wait() const { return (bits >> 30) == 1; }
  unsigned barrier() const { return payload() >> 16; }
  uint16_t completions() const { return bits; }
  bool IsPending(const GroupRegisters& registers) const {
    return is_wait() && static_cast<int16_t>(CountingBarrier::In(registers, barrier()).completions -
                                             completions()) < 0;
  }

  uint32_t bits = 0;
};

}  // namespace wavejit
