#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/check/code_map.h"
#include "runtime/check/findings.h"

namespace wavejit::check {

// Finds, in one workgroup, uses of what a load has not been waited for. Here loads complete at
// once; this tracks when hardware would guarantee it.
class Waits {
 public:
  using Range = std::pair<uint64_t, uint64_t>;

  // What an instruction did to memory.
  struct Traffic {
    void Clear() {
      any = is_flat = global = writes = signals = false;
      lds.clear();
    }
    void AddLds(const Touch& touch);

    bool any = false;
    bool is_flat = false;
    bool global = false;
    bool writes = false;
    bool signals = false;  // With an atomic on LDS.
    // The bytes of LDS that a copy reached, or that a store which a copy can overtake wrote.
    std::vector<Range> lds;
    bool fills_lds = false;
  };

  Waits(Findings& findings, CodeMap& code) : findings_(findings), code_(code) {}

  // The last workgroup's waves must have ended.
  void BeginGroup(size_t waves);
  // Whether no load into these registers is outstanding, in any lane.
  bool AreReady(unsigned wave, const RegisterSet& registers) const {
    const Counters& counters = waves_[wave];
    return std::ranges::all_of(registers, [&](const RegisterWord& word) {
      return (counters.loaded[word.index] & word.bits) == 0;
    });
  }
  bool AreAllReady(unsigned wave) const {
    const Counters& counters = waves_[wave];
    return counters.done[kLds] == counters.issued[kLds] &&
           counters.done[kAsync] == counters.issued[kAsync] &&
           counters.done[kTensor] == counters.issued[kTensor] &&
           counters.done[kScalar] == counters.issued[kScalar] && counters.queues[kLoad].IsEmpty();
  }
  void Before(const Step& step);
  void CheckLds(const Step& step, const Touch& touch) {
    if (!copies_.empty()) CheckCopies(step, touch);
  }
  void Issue(const Step& step, const Traffic& traffic);
  void Wait(unsigned index, const std::vector<jit::Facts::Wait>& waits);
  void End(const Step& step) {
    if (!copies_.empty()) waves_[step.index].LandAll();
  }

 private:
  // As the specs number them. The last is loads and stores together.
  enum Kind : uint8_t { kLoad, kStore, kLds, kScalar, kAsync, kTensor, kVector, kKinds };

  struct Load {
    const Instruction* instruction = nullptr;
    Kind kind = kLoad;
    uint64_t lanes = 0;
    uint64_t number = 0;  // Among its kind, and among kVector.
    uint64_t vector_number = 0;
  };

  // The pending loads of one kind, oldest first.
  struct Queue {
    bool IsEmpty() const { return loads.empty(); }
    std::span<const Load> pending() const { return std::span(loads).subspan(landed); }

    std::vector<Load> loads;
    size_t landed = 0;  // At its front.
  };

  struct Counters {
    bool IsPending(const Load& load) const {
      return load.number > done[load.kind] &&
             (load.kind != kLoad || load.vector_number > done[kVector]);
    }
    void Mark(const Load& load);
    // After `done` has grown.
    void Land(Kind kind) {
      Queue& queue = queues[kind];
      if (!queue.IsEmpty() && !IsPending(queue.pending().front())) LandSome(queue);
    }
    void LandSome(Queue& queue);
    void LandAll();

    std::array<uint64_t, kKinds> issued = {};
    std::array<uint64_t, kKinds> done = {};
    std::array<Queue, kScalar + 1> queues;
    // The registers of those loads, as in a RegisterSet.
    std::array<uint64_t, (kScalarRegisters + kMaxVectorRegisters + kSpareVectorRegisters) / 64 + 1>
        loaded = {};
    bool shares_registers = false;  // Whether two of them may have one.
  };

  struct LdsCopy {
    Load load;
    unsigned wave;
    bool fills;
    std::vector<Range> ranges;  // In order, and apart.
  };

  void NoteCopy(const Step& step, const Traffic& traffic, const Load& load);
  void CheckCopies(const Step& step, const Touch& touch);
  // Whether the code that follows, up to a branch, waits for the load before it uses its registers.
  bool IsAwaited(const Instruction& load, Kind kind);
  // Gives whether it is a finding.
  bool CheckUse(const Step& step, const Load& load, unsigned number, bool is_vector, bool writes);

  Findings& findings_;
  CodeMap& code_;
  std::vector<Counters> waves_;
  std::vector<LdsCopy> copies_;
};

}  // namespace wavejit::check
