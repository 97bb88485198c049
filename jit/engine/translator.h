#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/engine/block.h"
#include "jit/engine/program.h"
#include "jit/front/kernel_start.h"

namespace wavejit {

namespace jit {
struct Facts;
}

// Gives native code for one address space and set of registers, as waves reach it. Thread-safe.
class Translator {
 public:
  // What code is wanted for.
  struct Purpose {
    Tier tier = Tier::kPatterns;
    bool observed = false;  // Whether the registers are read after a wave ends.
    uint64_t entry = 0;     // Of the kernel, and likewise the next three.
    uint32_t mode = 0;
    std::string_view kernel;
    std::optional<jit::KernelStart> start;  // Unless its region cannot start the waves.
  };

  // An instruction that reads global memory.
  struct GlobalRead {
    uint64_t pc;
    uint32_t mode;
    bool polls;  // It expects other waves' writes.
  };
  using GlobalReads = std::optional<std::vector<GlobalRead>>;

  Translator(const Target& target, const DeclaredRegisters& registers, const AddressSpace& memory);
  ~Translator();

  // The region for launches that start so. It lives as long as the translator, and so do blocks.
  absl::StatusOr<const jit::KernelVersion*> KernelFor(const Purpose& purpose);
  // Gives code to a slot that has returned kUncompiled.
  absl::Status Complete(const Slot* slot);

  absl::StatusOr<const jit::Block*> BlockAt(uint64_t pc, uint32_t mode, const Purpose& purpose);
  // A block of at most `count` instructions, whose first() slot always gives the wave back.
  absl::StatusOr<const jit::Block*> InstructionsAt(uint64_t pc, uint32_t mode, unsigned count);
  // A block that goes straight on to any other that has been asked for in this way.
  absl::StatusOr<const jit::Block*> LinkedBlockAt(uint64_t pc, uint32_t mode);
  // They live as long as the translator too.
  absl::StatusOr<const jit::Facts*> FactsAt(uint64_t pc, uint32_t mode);
  // All that a wave can reach from here, or nothing if constants do not say where it goes.
  absl::StatusOr<const GlobalReads*> GlobalReadsFrom(uint64_t pc, uint32_t mode);
  // Reports instructions that tier 1 ran under Tier::kAuto, the last of them from this PC.
  absl::Status Heat(uint64_t pc, uint32_t mode, uint64_t instructions, const Purpose& purpose);
  // Takes a MemoryPort's flags.
  void NoteApproximations(std::span<const uint8_t> executed);

  // The instruction's text, or its first word if it has none.
  std::string Describe(uint64_t pc) const;
  // Differs between all the translators that a process ever has.
  uint64_t id() const;
  // The time that callers have spent waiting for native code.
  double waited_seconds() const;
  bool IsCurrent() const;
  void AddStatistics(ProgramStatistics& statistics) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wavejit
