#pragma once

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "jit/engine/translator.h"
#include "runtime/check/step.h"

namespace wavejit::check {

// The instructions of one launch, found as its waves reach them. After an error it gives null.
class CodeMap {
 public:
  explicit CodeMap(Translator& translator) : translator_(translator) {}

  // The instruction at which the wave stands. `last` is the one that it ran before, if any.
  Instruction* Next(Instruction* last, const Wave& wave) {
    if (last == nullptr) last = &before_turns_;
    for (Instruction* known : last->successors) {
      if (known != nullptr && known->pc == wave.pc && known->mode == wave.mode) return known;
    }
    last->successors = {Find(wave.pc, wave.mode), last->successors[0]};
    return last->successors[0];
  }
  const Slot* SlotOf(Instruction& instruction) {
    return instruction.slot != nullptr ? instruction.slot : Compile(instruction);
  }
  const Stretch* StretchFrom(Instruction& first) {
    return first.stretch ? &*first.stretch : MakeStretch(first);
  }
  const Run* RunFrom(Instruction& first) {
    return first.run.slot != nullptr ? &first.run : MakeRun(first);
  }
  Instruction* After(const Instruction& instruction);
  // Where a wave may go from an instruction that does not compute its target. Nulls fill the rest.
  std::array<Instruction*, 2> SuccessorsOf(const Instruction& instruction);
  // Whether it is a plain load with which a wave waits for another's store.
  bool Spins(Instruction& load) {
    if (!load.spins) load.spins = FindSpin(load);
    return *load.spins;
  }
  // Whether a wave that starts here might acquire from global memory.
  bool MayAcquire(uint64_t pc, uint32_t mode);

  std::deque<Instruction>& instructions() { return instructions_; }
  const absl::Status& status() const { return status_; }

 private:
  Instruction* Find(uint64_t pc, uint32_t mode);
  const Slot* Compile(Instruction& instruction);
  const Stretch* MakeStretch(Instruction& first);
  const Run* MakeRun(Instruction& first);
  bool BranchesBeforeMemory(const Instruction& first);
  bool FindSpin(const Instruction& load);
  bool RereadsInLoop(const Instruction& load);

  Translator& translator_;
  absl::Status status_;
  Instruction before_turns_ = {};  // Its successors are where the last turns began.
  std::deque<Instruction> instructions_;
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, Instruction*> by_place_;
};

}  // namespace wavejit::check
