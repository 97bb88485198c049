#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/wave.h"

namespace wavejit {

// What is known before run time of a loop whose last few lanes can run one after another. They do
// so in rounds of trips. A round changes nothing until it is known to match the wave's own order.
struct StragglerLoop {
  static constexpr unsigned kMaxParts = 8;
  static constexpr unsigned kMaxResults = 32;
  static constexpr unsigned kMaxLanes = 16;
  static constexpr unsigned kMaxSites = 32;
  static constexpr uint16_t kLds = UINT16_MAX;

  struct Result {
    enum Kind : uint8_t { kVector, kScalar, kMaskBit };

    Kind kind;
    uint16_t number;
  };
  struct Results {
    uint32_t count;
    std::array<Result, kMaxResults> registers;
  };

  // Indices into MemoryPort::sites, or kLds.
  struct Sites {
    uint32_t count;
    std::array<uint16_t, kMaxSites> indices;
  };

  Sites loads;  // Both are empty if the loop never stores.
  Sites stores;
  Results if_unfinished;
  Results if_finished;
  // Every trip runs part 0. A wave skips each of the others unless a lane is active there.
  std::array<uint16_t, kMaxParts> instructions;
  uint32_t most_instructions;
  uint32_t logged_accesses;  // The most in a trip, and 0 if the loop never stores.
  uint32_t wave_size;
};

// What native code fills in.
struct StragglerRound {
  static constexpr unsigned kMaxTrips = 64;
  static constexpr unsigned kMaxLogged = 1024;
  static constexpr unsigned kMaxLoggedBytes = 16;

  struct Lane {
    uint32_t trips;
    uint32_t finished;
    std::array<uint32_t, StragglerLoop::kMaxResults> results;
  };
  struct Access {
    // A wave orders its accesses by trip, then by place in the loop, then by lane.
    static constexpr unsigned kTripShift = 24;
    static constexpr unsigned kPlaceShift = 8;

    uint8_t* host;
    uint32_t turn;
    uint32_t bytes;
  };
  struct Store : Access {
    std::array<uint8_t, kMaxLoggedBytes> data;
  };

  uint32_t most_trips;
  uint32_t logged_loads;  // A bit for each of StragglerLoop::loads that a store could reach.
  Lane* lane;             // The one that is running.
  std::array<uint64_t, StragglerLoop::kMaxParts> ran;  // A bit for each trip.
  Access* next_load;
  Store* next_store;
};

// Runs one lane for a round. False at an address that lies outside its site.
using StragglerFunction = bool (*)(Wave* wave, StragglerRound* round, uint64_t lane);

// Takes a wave at the loop's head, with from 1 to kMaxLanes lanes. Gives true if it has left the
// loop. Otherwise it is at the head, perhaps of a later trip.
bool RunStragglers(Wave* wave, const StragglerLoop* loop, StragglerFunction function);

}  // namespace wavejit
