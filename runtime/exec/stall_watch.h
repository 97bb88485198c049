#pragma once

#include <cstdint>
#include <span>

#include "runtime/exec/group.h"
#include "runtime/exec/job.h"

namespace wavejit {

// Finds workgroups in which some waves wait at a barrier while the rest loop and change nothing.
// There is one for each thread of a job.
class StallWatch {
 public:
  enum Verdict : uint8_t {
    kUndecided,
    kNeedsOthers,  // Only another workgroup or the host can end the loops.
    kDeadlock,
  };

  StallWatch(Job& job, MemoryPort& port);
  StallWatch(const StallWatch&) = delete;
  ~StallWatch();

  void NoteProgress() { sweeps_ = 0; }
  // For each sweep over the resident groups in which no wave ended or reached a barrier.
  Verdict NoteLooping(std::span<const Group> groups);
  // After kNeedsOthers, when no more workgroups can start: whether every thread stands so.
  bool AllAgree();

 private:
  size_t Digest(std::span<const Group> groups) const;

  Job& job_;
  MemoryPort& port_;
  uint64_t sweeps_ = 0;
  size_t digest_ = 0;
  uint64_t clock_reads_ = 0;
  bool stuck_ = false;
  uint64_t watched_epoch_ = 0;  // At the start of the last period watched, and of the one before.
  uint64_t judged_epoch_ = 0;
  uint64_t counted_epoch_ = 0;
};

}  // namespace wavejit
