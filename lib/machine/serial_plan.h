#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/memory_port.h"
#include "lib/machine/wave.h"

namespace wavejit {

// What is known before run time of a loop that can run for one lane after another.
struct SerialLoop {
  static constexpr unsigned kMaxAccesses = 16;
  static constexpr unsigned kMaxResults = 32;

  // Accesses that lie close together and walk by one step count as one. A small table is a walk
  // that stays in place.
  struct Reach {
    int32_t step;   // From one trip to the next, if it walks.
    uint16_t site;  // An index into MemoryPort::sites.
    uint32_t bytes;
    bool walks;  // Otherwise native code checks each address as it comes.
    bool stores;
    bool in_lds;
    bool is_bound;  // It is loaded before the loop, so not even its own lane may store to it.
    float scatter_cycles;  // What a whole wave's trip pays if its lanes are far apart.
  };

  uint32_t instructions;
  uint32_t accesses;
  float wave_cycles;  // Estimates for one trip.
  float lane_cycles;
  std::array<Reach, kMaxAccesses> reaches;
};

// One wave's run through a SerialLoop, on native code's stack.
struct alignas(64) SerialPlan {
  using Row = std::array<uint32_t, kMaxLanes>;
  struct Bounds {
    uint64_t address;
    uint64_t starts;  // How many addresses from that one an access can start at.
    uint8_t* host;
  };

  // Native code fills in these two, with 0 for trips that it cannot count.
  Row trips;
  std::array<std::array<uint64_t, kMaxLanes>, SerialLoop::kMaxAccesses> starts;

  std::array<Row, SerialLoop::kMaxResults> results;
  std::array<Bounds, SerialLoop::kMaxAccesses> bounds;
  uint64_t unfinished;  // The lanes that are still looping when the wave's fuel runs out.
  uint32_t longest_lane;
};

// Whether running the lanes in turn is quicker than running them together, and leaves the same
// memory with no fault in a walk. If so, it cuts the trips to the wave's fuel, and fills in the
// rest but for the results. `lanes` must not be 0.
bool AdmitSerial(Wave* wave, const SerialLoop* loop, SerialPlan* plan, uint64_t lanes);

}  // namespace wavejit
