#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "jit/engine/translator.h"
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

// What a kernel's region may assume of launches like this one.
jit::KernelStart StartOf(const Target& target, const Dispatch& dispatch);

// Takes one host thread's waves from block to block, where native code cannot.
class Runner {
 public:
  // The dispatch must last until the next call.
  void Use(Translator& translator, const Target& target, const Dispatch& dispatch, Tier tier,
           bool observed);

  // Asked before code is made, which may take long. True stops the wave.
  std::function<bool()> is_cancelled;
  // The region that can start the launch's waves, once it is ready. Null if there will be none.
  const jit::KernelVersion* FindKernel();
  void AssumeLdsOfAtMost(uint32_t bytes) {
    if (purpose_.start) purpose_.start->lds_bytes = std::min(purpose_.start->lds_bytes, bytes);
  }
  void ForgoKernel() { purpose_.start.reset(); }

  // Passes on the approximate instructions that regions have run, and logs the guards that fail
  // often.
  void Report(MemoryPort& port);

  // Never gives kContinue. A failure to make native code shows as kUnsupported.
  [[gnu::always_inline]] Stop Run(Wave& wave) {
    for (;;) {
      const Stop stop = wave.entry != 0 ? Resume(wave) : RunFromPc(wave);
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

  [[gnu::always_inline]] Stop RunFromPc(Wave& wave) {
    const uint64_t pc = wave.pc;
    const uint32_t mode = wave.mode;
    const jit::Block* block = BlockAt(pc, mode);
    if (block == nullptr) return Stop::kUnsupported;
    const Slot* slot = block->entry.load(std::memory_order_acquire);
    const int64_t fuel = wave.fuel;
    const Stop stop = RunSlots(wave, slot);
    if (purpose_.tier == Tier::kAuto && slot == block->first() &&
        (heat_ += fuel - wave.fuel) > kHeatStep && !PassOnHeat(pc, mode)) {
      return Stop::kUnsupported;
    }
    return stop == Stop::kUncompiled ? Resume(wave) : stop;
  }

  // For a wave that stands inside a region.
  Stop Resume(Wave& wave);
  bool IsCancelled();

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
