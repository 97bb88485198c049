#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "lib/machine/wave.h"

namespace wavejit {

// What is known before run time of a loop whose last few lanes can run one after another. They do
// so in rounds of trips. A round changes nothing until it is known to match the wave's own order.
struct StragglerLoop {
  static constexpr unsigned kMaxParts = 8;
  static constexpr unsigned kMaxResults = 32;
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

  // A load of each trip whose address is in a pair of vector registers.
  struct Row {
    uint16_t site;
    uint16_t low;
  };

  std::optional<Row> row;
  Sites loads;  // Both are empty if the loop never stores.
  Sites stores;
  Results if_unfinished;
  Results if_finished;
  // Every trip runs part 0. A wave skips each of the others unless a lane is active there.
  std::array<uint16_t, kMaxParts> instructions;
  uint32_t parts;
  uint32_t most_instructions;
  uint32_t logged_accesses;  // The most in a trip, and 0 if the loop never stores.
  uint32_t widest_load;      // In bytes.
  uint32_t wave_size;
};

// What native code fills in.
struct StragglerRound {
  static constexpr unsigned kMaxTrips = 63;  // So that a lane's last leap also finds the end.
  static constexpr unsigned kMaxLogged = 1024;
  static constexpr unsigned kMaxLoggedBytes = 16;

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
  uint64_t finished;      // The lanes that have left the loop.
  // The greatest of a lane's half trips times kMaxLanes, plus its number. A lane that goes on has
  // made an odd number, and so is past one that has just left.
  uint32_t furthest;
  std::array<uint64_t, StragglerLoop::kMaxParts> ran;  // A bit for each trip.
  Access* next_load;
  Store* next_store;
  alignas(64) std::array<std::array<uint32_t, kMaxLanes>, StragglerLoop::kMaxResults> results;
};

// Runs one lane for a round. False at an address that lies outside its site.
using StragglerFunction = bool (*)(Wave* wave, StragglerRound* round, uint64_t lane);

// Takes a wave at the loop's head, with some active lanes. Gives true if it has left the
// loop. Otherwise it is at the head, perhaps of a later trip.
bool RunStragglers(Wave* wave, const StragglerLoop* loop, StragglerFunction function);

}  // namespace wavejit
