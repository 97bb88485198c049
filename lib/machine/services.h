#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/memory_port.h"

#include "lib/machine/wave.h"

namespace wavejit {

// The operands of one vector memory access, on native code's stack.
struct alignas(64) Transfer {
  using Row = std::array<uint32_t, kMaxLanes>;

  Row low;   // Of each lane's address.
  Row high;  // Unused for LDS and scratch.
  union {
    std::array<Row, 4> data;                   // A dword of every lane in each row.
    std::array<uint8_t*, kMaxLanes> pointers;  // What an atomic finds.
  };
};

inline constexpr std::array<unsigned, 6> kAccessSizes = {1, 2, 4, 8, 12, 16};

// What native code calls.
struct Services {
  // Adds `offset` to the address of each lane in `lanes`. A load leaves any value in the other
  // lanes. Gives false after a bad access.
  using Move = bool (*)(Wave* wave, Transfer* transfer, uint64_t lanes, uint64_t offset,
                        Site* site);

  // By Access, Space and place in kAccessSizes.
  std::array<std::array<std::array<Move, kAccessSizes.size()>, 4>, 3> move;
  // Null after a bad access.
  const uint8_t* (*find_scalar)(Wave* wave, uint64_t address, uint64_t bytes, Site* site);
  uint64_t (*clock)();
  void (*clear_lds)(Wave* wave);
};

const Services& ServicesFor(unsigned wave_size);
// How often waves have read the clock on this thread.
uint64_t ClockReads();

}  // namespace wavejit
