#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "jit/program.h"
#include "jit/slot.h"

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
    bool observed = false;    // Whether the registers are read after a wave ends.
    bool full_waves = false;  // Whether every wave starts with all its lanes.
    uint64_t entry = 0;       // Of the kernel, and likewise the next two.
    uint32_t mode = 0;
    std::string_view kernel;
    double waves = 1;  // That each host thread will run.
    jit::GroupShape shape;
  };

  Translator(const Target& target, const DeclaredRegisters& registers, const AddressSpace& memory);
  ~Translator();

  // Blocks live as long as the translator.
  absl::StatusOr<const jit::Block*> BlockAt(uint64_t pc, uint32_t mode, const Purpose& purpose);
  // A block of at most `count` instructions, whose first() slot always gives the wave back.
  absl::StatusOr<const jit::Block*> InstructionsAt(uint64_t pc, uint32_t mode, unsigned count);
  // A block that goes straight on to any other that has been asked for in this way.
  absl::StatusOr<const jit::Block*> LinkedBlockAt(uint64_t pc, uint32_t mode);
  // They live as long as the translator too.
  absl::StatusOr<const jit::Facts*> FactsAt(uint64_t pc, uint32_t mode);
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
