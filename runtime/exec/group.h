#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "jit/engine/block.h"
#include "lib/machine/group_frame.h"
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

  GroupFrame& frame() const { return *reinterpret_cast<GroupFrame*>(frame_memory.data()); }

  uint64_t number = 0;
  GroupId id = {};
  AlignedBytes lds;
  std::vector<Member> members;
  uint32_t arrivals = 0;  // The fewest of any member, after the last round.
  std::unique_ptr<GroupRegisters> registers = std::make_unique<GroupRegisters>();
  const jit::KernelCode* code = nullptr;  // If a region starts its waves.
  AlignedBytes frame_memory;
  bool has_launch_values = false;  // From an earlier workgroup of this launch.
};

}  // namespace wavejit
