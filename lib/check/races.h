#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "lib/check/step.h"

namespace wavejit::check {

// Finds conflicting accesses of two waves that nothing orders. docs/checking.md gives the rules.
class Races {
 public:
  // One access to a dword.
  struct Cell {
    uint32_t segment;  // 0 if there was none.
    uint32_t instruction : 21;
    uint32_t lane : 6;
    uint32_t bytes : 4;
    uint32_t is_atomic : 1;
  };
  struct Word {
    Cell write;
    Cell read;
    Cell other_read;  // One that `read` did not follow.
  };

  // What is kept while a workgroup is resident.
  struct Resident {
    struct Member {
      uint32_t segment = 0;  // The open one, if any.
      uint32_t acquired = 0;
      uint32_t waits = 0;
    };

    uint32_t first_wave = 0;
    uint32_t acquired = 0;  // By any member that has reached a barrier since.
    std::vector<Member> members;
    std::vector<Word> lds;
  };

  Races(Findings& findings, const std::deque<Instruction>& instructions)
      : findings_(findings), instructions_(instructions) {}

  void BeginGroup(const Group& group, uint32_t lds_bytes, Resident& resident);
  void BeginTurn(const Step& step, Resident& resident);
  void EndTurn(const Step& step, Resident& resident);
  // `acquires` if it is a returning atomic or a load that bypasses the caches.
  void Check(const Step& step, Resident& resident, const Touch& touch, bool acquires);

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
  Word* PageAt(uint64_t page);
  void Release(uint32_t segment);

  Findings& findings_;
  const std::deque<Instruction>& instructions_;
  std::vector<Segment> segments_{1};
  std::vector<WaveRecord> waves_;
  std::vector<GroupRecord> groups_;
  absl::flat_hash_map<uint64_t, std::unique_ptr<Word[]>> pages_;
};

}  // namespace wavejit::check
