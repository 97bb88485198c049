#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/exec/group.h"
#include "runtime/exec/job.h"
#include "runtime/exec/runner.h"

namespace wavejit {

class StallWatch;

// Runs workgroups on one host thread. It takes one at a time, and more only when waves seem to be
// waiting for others.
class Scheduler {
 public:
  explicit Scheduler(const AddressSpace& memory) : port_(memory) {}

  // Returns when the job has no workgroup left, or has stopped.
  void Work(Job& job);

 private:
  using Member = Group::Member;

  bool Admit();
  // The host memory of a resident workgroup.
  size_t GroupFootprint() const;
  bool IsImpatient() const;
  // False if none can start.
  bool AdmitMore();
  // All these give false once the job has stopped.
  bool Sweep(StallWatch& watch);
  // Gives each wave that can go on a turn. A careful round heeds what most launches do not need.
  template <bool kCareful>
  [[gnu::target("avx2,bmi2")]] bool RunRound(Group& group);
  // The claimed workgroups that follow a new one in its row and can start in the same state.
  uint64_t CountAlikeAfter(const Group& group) const;
  // Takes waves from `index` on through the shortcut, and then those of like workgroups, until one
  // does not end there. Gives the last one's stop, and points `group` and `index` at it.
  [[gnu::target("avx2,bmi2")]] Stop RunShortcuts(Group& group, unsigned& index,
                                                 const jit::LiveIn& live_in);
  // Before the launch's limit, as far as this thread knows.
  uint64_t InstructionsLeft() const;
  // How many such workgroups can take the shortcut, and surely stay within the limit.
  uint64_t CountAffordable(const Group& group, const jit::LiveIn& live_in) const;
  Stop RunCarefulTurn(Group& group, unsigned index, int64_t& fuel);
  bool AfterUnusualTurn(Group& group, Member& member, Stop stop);
  bool Report(const Group& group, const Member& member, Stop stop, FaultKind kind = {},
              std::string cause = {});
  bool ReportDeadlock(const Group& group, const std::string& cause);
  void NoteStandingWaves();
  void ShowProgress();

  MemoryPort port_;
  WavePool waves_;
  Runner runner_;
  std::vector<Group> groups_;  // The resident ones first.

  Job* job_ = nullptr;
  bool careful_ = false;
  size_t resident_ = 0;
  uint64_t next_claimed_ = 0;
  uint64_t claimed_end_ = 0;
  GroupId last_id_ = {};
  uint64_t finished_ = 0;  // Workgroups, since progress was last shown.
  uint64_t instructions_ = 0;
  uint64_t next_poll_ = 0;  // In instructions, which are cheaper to count than time.
  bool progressed_ = false;
  uint64_t impatience_ = 0;
  uint64_t waited_ = 0;          // About how many instructions added to it.
  int64_t shortcut_credit_ = 0;  // While it is negative, workgroups do without the shortcut.
};

}  // namespace wavejit
