#pragma once

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "jit/translator.h"
#include "lib/exec/wave_pool.h"
#include "lib/machine/fault.h"

namespace wavejit {

// Gives native code the host's default float mode, and the caller its own back.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  uint32_t saved_;
};

// Takes one host thread's waves from block to block, where native code cannot.
class Runner {
 public:
  void Use(Translator& translator);

  // Never gives kContinue. A failure to make native code shows as kUnsupported.
  Stop Run(Wave& wave) {
    for (;;) {
      Recent& recent = recent_[wave.pc / 4 % recent_.size()];
      if ((recent.pc != wave.pc || recent.mode != wave.mode) && !Find(wave, recent)) {
        return Stop::kUnsupported;
      }
      const jit::Slot* slot = recent.block->entry.load(std::memory_order_acquire);
      const Stop stop = jit::RunSlots(wave, slot);
      if (stop != Stop::kContinue) return stop;
      // A loop of computed jumps passes no other check.
      if (wave.fuel < -kOverdraft) return Stop::kOutOfFuel;
    }
  }
  Stop Step(Wave& wave);

  // Describes a wave that has faulted, or that stands at `pc` for any other kind of fault.
  Fault FaultOf(const Wave& wave, Stop stop, const Dispatch& dispatch, const GroupId& group) const;

 private:
  static constexpr int64_t kOverdraft = 1 << 16;

  struct Recent {
    uint64_t pc = 0;
    uint64_t mode = UINT64_MAX;
    const jit::Block* block = nullptr;
  };

  bool Find(const Wave& wave, Recent& recent);

  Translator* translator_ = nullptr;
  uint64_t translator_id_ = 0;
  std::array<Recent, 256> recent_;
  absl::Status failure_;
};

// Checks what the target limits, and what running relies on.
absl::Status CheckDispatch(const Target& target, const Dispatch& dispatch);

}  // namespace wavejit
