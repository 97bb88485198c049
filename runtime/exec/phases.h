#pragma once

#include "runtime/exec/group.h"

namespace wavejit {

// Hands workgroups to a kernel's region, whose native code gives the waves their turns.
class Phases {
 public:
  // What a run has done before the turn that it ended in.
  struct Outcome {
    unsigned index;  // Of that turn's wave, which had kTurnInstructions.
    Stop stop;
    uint64_t instructions;
    uint32_t ended_groups;
  };

  // A run stops at the end of the turn that passes this.
  static constexpr int64_t kBudget = 8 * kTurnInstructions;

  Phases(WavePool& waves, MemoryPort& port) : waves_(waves), port_(port) {}

  // Readies the frame of the workgroup that the pool has entered. False if the region would read an
  // argument that is not there.
  bool Enter(Group& group, const jit::KernelCode& code, const Dispatch& dispatch);
  Wave* Start(Group& group, unsigned index);

  // Whether all of the group's waves are in the same phase, inside its region.
  static bool CanRun(const Group& group);
  // A group that has not started may go on to `later_groups` more in its row. It then stands for
  // the last one that began, but for its number and id.
  Outcome Run(Group& group, uint32_t later_groups);

 private:
  bool ReadConstants(const jit::KernelCode& code, GroupFrame& frame);
  void TakeBack(Group& group, unsigned current);

  WavePool& waves_;
  MemoryPort& port_;
};

}  // namespace wavejit
