#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/check/findings.h"
#include "runtime/check/tap.h"

namespace wavejit::check {

// Finds uses of unwritten state. Each wave has a twin, for which all that is unwritten holds other
// bits, and which repeats each instruction. Whatever differs between the two depends on those bits.
class Twins : public Tap {
 public:
  struct Resident {
    AlignedBytes lds;
    std::vector<AlignedBytes> waves;
  };

  // With `allows_copies`, storing unwritten device memory as it was loaded is no finding.
  Twins(Findings& findings, const Dispatch& dispatch, const Target& target, bool allows_copies)
      : findings_(findings), dispatch_(dispatch), target_(target), allows_copies_(allows_copies) {}

  void BeginGroup(const Group& group, Resident& resident) const;
  void BeginTurn(const Step& step, Resident& resident);

  // What the real wave's instruction does, in order.
  void RecordMove(const LaneMove& move);
  void RecordScalar(uint64_t address, const uint8_t* found, uint64_t bytes);
  void RecordClock(uint64_t ticks) { ticks_ = ticks; }
  // After the real wave has executed the instruction.
  void Repeat(const Step& step);

 private:
  struct Record {
    LaneMove move;
    Transfer transfer;
    // For a scalar load, the bytes. For an atomic, what each lane found before any lane's update.
    std::array<uint64_t, kMaxLanes> cells;
  };

  bool Move(Wave& wave, const LaneMove& move) override;
  const uint8_t* FindScalar(Wave& wave, uint64_t address, uint64_t bytes, Site* site) override;
  uint64_t Clock(const Services& /*real*/) override { return ticks_; }

  Record& NewRecord();
  void ReplayGlobal(Record& record, const LaneMove& move, uint64_t lanes);
  void CheckAtomics();
  void Note(const char* cause, std::optional<unsigned> lane, std::optional<uint64_t> address = {});

  Findings& findings_;
  const Dispatch& dispatch_;
  const Target& target_;
  const bool allows_copies_;
  Wave* twin_ = nullptr;
  GroupRegisters group_registers_ = {};
  const Step* step_ = nullptr;
  std::deque<Record> records_;
  size_t recorded_ = 0;
  size_t replayed_ = 0;
  uint64_t ticks_ = 0;
};

}  // namespace wavejit::check
