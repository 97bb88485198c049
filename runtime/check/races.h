#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/check/findings.h"
#include "runtime/check/shadow.h"
#include "runtime/check/uses.h"

namespace wavejit::check {

// Finds conflicting accesses of two waves that nothing orders. docs/checking.md gives the rules.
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

    // A read of LDS that follows every write so far. It matters only if one comes before a barrier.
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
    uint32_t lds_written = 0;  // The most arrivals at any write to LDS, plus one.
    std::vector<PendingRead> pending_reads;
    // For each named barrier, the last segment at each of its completions.
    std::array<std::vector<uint32_t>, kMaxNamedBarriers> completions;
    std::vector<Page> lds;  // Earlier workgroups leave their accesses in it.
  };

  Races(Findings& findings, CodeMap& code, unsigned wave_size)
      : findings_(findings),
        instructions_(code.instructions()),
        uses_(code),
        wave_size_(wave_size) {}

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
  // Withdraws the findings that the rest of the launch has explained.
  void Finish();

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
  void RecordPendingReads(const Step& step, Resident& resident);
  void Release(uint32_t segment);
  // A signal to a counting barrier is a release, and the end of a wait for one an acquire.
  void NoteSignals(const Step& step, Resident& resident);
  uint32_t AcquiredBy(Request wait, const Resident& resident) const;

  Findings& findings_;
  std::deque<Instruction>& instructions_;
  Uses uses_;
  unsigned wave_size_;
  uint32_t wave_ = 0;  // Whose turn it is.
  size_t resident_groups_ = 0;
  bool any_released_ = false;
  std::vector<Segment> segments_{1};
  std::vector<WaveRecord> waves_;
  std::vector<GroupRecord> groups_;
  Shadow shadow_;
};

}  // namespace wavejit::check
