#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "jit/engine/block.h"
#include "lib/machine/group_frame.h"
#include "runtime/exec/counting_barrier.h"
#include "runtime/exec/wave_pool.h"

namespace wavejit {

// What the workgroups of a cluster share. They are all resident on one thread.
struct Cluster {
  CountingBarrier barrier;   // A workgroup has it in a register during its round.
  unsigned idle_rounds = 0;  // Of any of them, since a wave last ran.
};

// A resident workgroup.
struct Group {
  struct Member {
    static constexpr uint32_t kEnded = UINT32_MAX;

    Wave* wave = nullptr;  // Null until it starts, and after it ends.
    // Barriers that it has signalled, and that it has begun to wait for. Both end as kEnded.
    uint32_t arrivals = 0;
    uint32_t waits = 0;
    bool spinning = false;
    Request awaited;  // The wait that ended its last turn, if one did.
  };

  bool IsWaiting(const Member& member) const {
    return member.wave != nullptr &&
           (member.waits > arrivals || member.awaited.IsPending(*registers));
  }

  GroupFrame& frame() const { return *reinterpret_cast<GroupFrame*>(frame_memory.data()); }

  uint64_t number = 0;
  GroupId id = {};
  std::shared_ptr<Cluster> cluster;  // Null outside one.
  AlignedBytes lds;
  std::vector<Member> members;
  uint32_t arrivals = 0;  // The fewest of any member, after the last round.
  std::unique_ptr<GroupRegisters> registers = std::make_unique<GroupRegisters>();
  const jit::KernelCode* code = nullptr;  // If a region starts its waves.
  AlignedBytes frame_memory;
  bool has_launch_values = false;  // From an earlier workgroup of this launch.
};

}  // namespace wavejit
