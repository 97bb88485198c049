#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lib/check/step.h"

namespace wavejit::check {

// Finds, in one workgroup, uses of what a load has not been waited for. Here loads complete at
// once; this tracks when hardware would guarantee it.
class Waits {
 public:
  // What an instruction did to memory.
  struct Traffic {
    bool any = false;
    bool is_flat = false;
    bool global = false;
    bool writes = false;
    // The bytes of LDS that it wrote.
    uint64_t lds_start = UINT64_MAX;
    uint64_t lds_end = 0;
  };

  Waits(Findings& findings, size_t waves) : findings_(findings), waves_(waves) {}

  void Before(const Step& step) {
    if (waves_[step.index].outstanding) CheckRegisters(step);
  }
  void CheckLds(const Step& step, const Touch& touch);
  void Issue(const Step& step, const Traffic& traffic);
  void Wait(const Step& step);
  void End(const Step& step);

 private:
  // As specs/common/scalar_control.pcode numbers them. The last is loads and stores together.
  enum Kind : uint8_t { kLoad, kStore, kLds, kScalar, kVector, kKinds };

  struct Load {
    const Instruction* instruction = nullptr;
    uint64_t lanes = 0;
    Kind kind = kLoad;
    uint64_t number = 0;  // Among its kind, and among kVector.
    uint64_t vector_number = 0;
  };

  struct Counters {
    bool IsPending(const Load& load) const {
      return load.number > done[load.kind] &&
             (load.kind != kLoad || load.vector_number > done[kVector]);
    }

    bool outstanding = false;
    Load latest;  // Of kLoad.
    std::array<uint64_t, kKinds> issued = {};
    std::array<uint64_t, kKinds> done = {};
    std::vector<Load> scalars;
    std::vector<Load> vectors;
  };

  struct LdsLoad {
    Load load;
    unsigned wave;
    uint64_t start;
    uint64_t end;
  };

  void CheckRegisters(const Step& step);

  Findings& findings_;
  std::vector<Counters> waves_;
  std::vector<LdsLoad> lds_loads_;
};

}  // namespace wavejit::check
