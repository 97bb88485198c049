#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lib/machine/group_registers.h"
#include "runtime/exec/wave_pool.h"

namespace wavejit {

// A resident workgroup.
struct Group {
  struct Member {
    static constexpr uint32_t kEnded = UINT32_MAX;

    Wave* wave = nullptr;  // Null until it starts, and after it ends.
    // Barriers that it has signalled, and that it has begun to wait for. Both end as kEnded.
    uint32_t arrivals = 0;
    uint32_t waits = 0;
    bool spinning = false;
  };

  bool IsWaiting(const Member& member) const {
    return member.wave != nullptr && member.waits > arrivals;
  }

  uint64_t number = 0;
  GroupId id = {};
  AlignedBytes lds;
  std::vector<Member> members;
  uint32_t arrivals = 0;  // The fewest of any member, after the last round.
  std::array<uint32_t, kGroupRegisters> registers = {};
};

}  // namespace wavejit
