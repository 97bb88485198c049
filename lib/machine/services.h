#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/memory_port.h"
#include "lib/machine/serial_plan.h"
#include "lib/machine/stragglers.h"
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

// A copy of the next bytes at each lane's address plus `offset`.
struct alignas(64) ReadAhead {
  static constexpr unsigned kBytes = 64;
  static constexpr unsigned kMaxStep = 16;  // A longer one leaves too few loads to share a copy.

  Transfer::Row low;
  Transfer::Row high;
  std::array<Transfer::Row, kBytes / 4> data;
  uint64_t offset;
  uint64_t mark;        // Of the addresses, if native code has one, and otherwise 0.
  uint64_t lanes;       // Those that have their bytes.
  uint64_t fetch_mask;  // All ones if each load is to move its site's `fetched` on.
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
  // Copies the bytes of `lanes`. If it cannot, it gives false, and that is no bad access.
  bool (*read_ahead)(ReadAhead* ahead, uint64_t lanes, Site* site);
  decltype(&AdmitSerial) admit_serial;
  decltype(&RunStragglers) run_stragglers;
  // Null after a bad access.
  const uint8_t* (*find_scalar)(Wave* wave, uint64_t address, uint64_t bytes, Site* site);
  uint64_t (*clock)();
  void (*clear_lds)(Wave* wave);
  // These copy the vector registers in `rows`, and later put back their lanes outside `exec`.
  using OnRows = void (*)(Wave* wave, const uint16_t* rows, size_t count, uint32_t* copy,
                          uint64_t exec);
  OnRows save_rows;
  OnRows restore_inactive_lanes;
};

const Services& ServicesFor(unsigned wave_size);
// How often waves have read the clock on this thread.
uint64_t ClockReads();

}  // namespace wavejit
