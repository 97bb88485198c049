#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/check/findings.h"
#include "runtime/check/read_log.h"
#include "runtime/check/shadow.h"
#include "runtime/check/uses.h"

namespace wavejit::check {

// Finds conflicting accesses of two waves of one thread that nothing orders. docs/checking.md gives
// the rules.
class Races {
 public:
  // What is kept while a workgroup is resident.
  struct Resident {
    struct Member {
      uint32_t segment = 0;  // The open one, if any.
      uint32_t acquired = 0;
      uint32_t waits = 0;
      uint32_t signals = 0;  // To counting barriers.
    };

    // A read of LDS that meets no write so far. It matters only if one comes before a barrier.
    struct PendingRead {
      Member member;
      uint32_t arrivals;
      unsigned index;
      Instruction* instruction;
      unsigned bytes;
      uint64_t lanes;
      uint64_t offset;
      Transfer::Row addresses;
    };

    uint32_t first_wave = 0;
    uint32_t first_segment = 0;
    uint32_t acquired = 0;  // By any member that has reached a barrier since.
    std::vector<Member> members;
    uint32_t passed = 0;       // Barriers that every member has begun to wait for.
    uint32_t arrivals = 0;     // The most of any segment.
    uint32_t phase_start = 0;  // The first segment with that many.
    Interval lds_written;      // By the writes that some member may not yet follow.
    Interval lds_pending;
    std::vector<PendingRead> pending_reads;
    // For each named barrier, the last segment at each of its completions.
    std::array<std::vector<uint32_t>, kMaxNamedBarriers> completions;
    std::vector<Page> lds;  // Earlier workgroups leave their accesses in it.
  };

  Races(Findings& findings, CodeMap& code, unsigned wave_size);

  void BeginGroup(const Group& group, uint32_t lds_bytes, Resident& resident);
  void EndGroup() { --resident_groups_; }
  void BeginTurn(const Step& step, Resident& resident);
  void EndTurn(const Step& step, Resident& resident, Stop stop);
  // `acquires` if it is a returning atomic, or a load that spins or bypasses the caches.
  void Check(const Step& step, Resident& resident, const Touch& touch, bool acquires);
  // Of any store or atomic of the wave whose turn it is, in any space.
  void NoteStore(const Step& step, uint64_t lanes) {
    uses_.NoteStore(wave_, *step.instruction, lanes);
  }
  // After the launch, with each other thread's. The kernel must not acquire from global memory.
  void CompareWith(Races& other);

 private:
  // The accesses of a wave between two of its barriers or atomics. Their order is that of time.
  struct Segment {
    uint32_t wave;
    uint32_t arrivals;
    uint32_t waits;
  };
  struct WaveRecord {
    uint32_t group;
    uint32_t released = 0;  // Its segments up to this one.
  };
  struct GroupRecord {
    GroupId id;
    uint32_t first_wave;
    uint32_t released = 0;  // The segments with fewer arrivals than this.
  };

  class Pass;
  struct Side;
  void Record(const Step& step, Resident& resident, Resident::Member& member, const Touch& touch,
              bool acquires);
  void Replay(Instruction& load, uint32_t segment, const Touch& touch);
  Findings::Party PartyOf(const Cell& cell, bool writes) const;
  bool IsRetried(const Cell& read, const Cell& write);
  bool IsStore(const Cell& write) const;
  bool IsUsed(const Cell& read);
  void Note(const Findings::Party& first, const Findings::Party& second, bool is_lds,
            uint64_t address);
  void ComparePages(const Side& one, const Side& other, uint64_t start);
  // Gives whether a read of LDS can wait, and otherwise records those that it meets.
  bool Postpone(const Step& step, Resident& resident, const Touch& touch, bool is_plain);
  void RecordPendingReads(const Step& step, Resident& resident);
  void Release(uint32_t segment);
  // A signal to a counting barrier is a release, and the end of a wait for one an acquire.
  void NoteSignals(const Step& step, Resident& resident) {
    if (resident.members[step.index].signals != step.wave->sgprs[kSignalsRegister])
      NoteNewSignals(step, resident);
  }
  void NoteNewSignals(const Step& step, Resident& resident);
  uint32_t AcquiredBy(Request wait, const Resident& resident) const;

  Findings& findings_;
  std::deque<Instruction>& instructions_;
  Uses uses_;
  unsigned wave_size_;
  uint32_t wave_ = 0;           // Whose turn it is.
  uint32_t first_segment_ = 1;  // Of its workgroup.
  size_t resident_groups_ = 0;
  bool any_released_ = false;
  bool has_acquired_ = false;  // From global memory.
  std::vector<Segment> segments_{1};
  std::vector<WaveRecord> waves_;
  std::vector<GroupRecord> groups_;
  Shadow shadow_;
  ReadLog log_;
};

}  // namespace wavejit::check
