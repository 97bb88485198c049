#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/exec/group.h"
#include "runtime/exec/job.h"
#include "runtime/exec/phases.h"
#include "runtime/exec/runner.h"

namespace wavejit {

class StallWatch;

// Runs workgroups on one host thread. It takes one at a time, or one cluster, and more only when
// waves seem to be waiting for others.
class Scheduler {
 public:
  explicit Scheduler(const AddressSpace& memory) : port_(memory) {}

  // Returns when the job has no workgroup left, or has stopped.
  void Work(Job& job, unsigned thread);
  std::span<const Group> residents() const { return std::span(groups_).first(resident_); }

 private:
  using Member = Group::Member;

  bool Claim();
  Group& AddResident();
  void AdmitCluster();
  bool Admit();
  // The host memory of a resident workgroup.
  size_t GroupFootprint() const;
  bool IsImpatient() const;
  // False if none can start.
  bool AdmitMore();
  // For a cooperative launch, once a wave seems to wait.
  void AdmitShare();
  // All these give false once the job has stopped.
  bool Sweep(StallWatch& watch);
  // Gives each wave that can go on a turn.
  bool RunRound(Group& group);
  // The same with the cluster's barrier, which a workgroup that ends then leaves.
  bool RunRoundInCluster(Group& group);
  void Begin(Group& group);
  // The claimed workgroups that follow a new one in its row and have its shape.
  uint64_t CountAlikeAfter(const Group& group) const;
  // Before the launch's limit, as far as this thread knows.
  uint64_t InstructionsLeft() const;
  // Whether a run of phases would surely stay within that.
  bool CanAffordPhases(const Group& group) const;
  // Points `index` at the wave whose turn came last.
  bool RunPhases(Group& group, unsigned& index);
  bool RunTurn(Group& group, unsigned index);
  bool EndTurn(Group& group, Member& member, Stop stop, int64_t fuel);
  bool AfterUnusualTurn(Group& group, Member& member, Stop stop);
  bool Report(const Group& group, const Member& member, Stop stop, FaultKind kind = {},
              std::string cause = {});
  bool ReportDeadlock(const Group& group, const std::string& cause);
  void NoteStandingWaves();
  void ShowProgress();

  MemoryPort port_;
  WavePool waves_;
  Phases phases_{waves_, port_};
  Runner runner_;
  const jit::KernelVersion* kernel_ = nullptr;
  std::vector<Group> groups_;  // The resident ones first.

  Job* job_ = nullptr;
  Observer* observer_ = nullptr;

  uint32_t cluster_groups_ = 1;
  size_t resident_ = 0;
  uint64_t next_claimed_ = 0;
  uint64_t claimed_end_ = 0;
  GroupId last_id_ = {};
  uint64_t finished_ = 0;  // Workgroups, since progress was last shown.
  uint64_t instructions_ = 0;
  uint64_t next_poll_ = 0;  // In instructions, which are cheaper to count than time.
  bool progressed_ = false;
  uint64_t impatience_ = 0;
  uint64_t waited_ = 0;  // About how many instructions added to it.
};

}  // namespace wavejit
