#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "jit/translator.h"
#include "lib/machine/fault.h"
#include "runtime/exec/wave_pool.h"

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
  // The dispatch must last until the next call. `waves` is about how many this thread will run.
  void Use(Translator& translator, const Dispatch& dispatch, Tier tier, bool observed,
           double waves);
  // Asked before code is made, which may take long. True stops the wave.
  std::function<bool()> is_cancelled;
  // What the kernel needs at its start; null if that may be any register.
  const jit::LiveIn* LiveInAtEntry();
  // Passes on the approximate instructions that regions have run.
  void Report(MemoryPort& port);

  // Never gives kContinue. A failure to make native code shows as kUnsupported.
  [[gnu::always_inline]] Stop Run(Wave& wave) {
    for (;;) {
      const uint64_t pc = wave.pc;
      const uint32_t mode = wave.mode;
      const jit::Block* block = BlockAt(pc, mode);
      if (block == nullptr) return Stop::kUnsupported;
      const jit::Slot* slot = block->entry.load(std::memory_order_acquire);
      const int64_t fuel = wave.fuel;
      Stop stop = jit::RunSlots(wave, slot);
      if (stop == Stop::kRefused) stop = Step(wave);
      if (purpose_.tier == Tier::kAuto && slot == block->first() &&
          (heat_ += fuel - wave.fuel) > kHeatStep && !PassOnHeat(pc, mode)) {
        return Stop::kUnsupported;
      }
      if (stop != Stop::kContinue) return stop;
      // A loop of computed jumps passes no other check.
      if (wave.fuel < -kOverdraft) return Stop::kOutOfFuel;
    }
  }
  Stop Step(Wave& wave);

  // Describes a wave that has faulted, or that stands at `pc` for any other kind of fault.
  Fault FaultOf(const Wave& wave, Stop stop, const Target& target, const Dispatch& dispatch,
                const GroupId& group) const;

 private:
  static constexpr int64_t kOverdraft = 1 << 16;
  static constexpr int64_t kHeatStep = 1 << 16;

  struct Recent {
    uint64_t pc = 0;
    uint64_t mode = UINT64_MAX;
    const jit::Block* block = nullptr;
  };

  const jit::Block* BlockAt(uint64_t pc, uint32_t mode) {
    Recent& recent = recent_[pc / 4 % recent_.size()];
    return recent.pc == pc && recent.mode == mode ? recent.block : Find(pc, mode, recent);
  }
  const jit::Block* Find(uint64_t pc, uint32_t mode, Recent& recent);
  std::string WhyUnsupported(const Wave& wave, const Target& target, const EntryState& state) const;
  bool PassOnHeat(uint64_t pc, uint32_t mode);

  Translator* translator_ = nullptr;
  uint64_t translator_id_ = 0;
  Translator::Purpose purpose_;
  int64_t heat_ = 0;
  std::array<Recent, 256> recent_;
  absl::Status failure_;
};

// Checks what the target limits, and what running relies on.
absl::Status CheckDispatch(const Target& target, const Dispatch& dispatch);

}  // namespace wavejit
