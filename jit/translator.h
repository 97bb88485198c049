#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "jit/program.h"
#include "jit/slot.h"

namespace wavejit {

// Predecodes one address space's code for one wave size, as waves reach it. Thread-safe.
class Translator {
 public:
  Translator(const Target& target, unsigned wave_size, const AddressSpace& memory);
  ~Translator();

  // Blocks live as long as the translator.
  absl::StatusOr<const jit::Block*> BlockAt(uint64_t pc, uint32_t mode);
  // A block of one instruction, whose first() slot always gives the wave back.
  absl::StatusOr<const jit::Block*> InstructionAt(uint64_t pc, uint32_t mode);

  // The instruction's text, or its first word if it has none.
  std::string Describe(uint64_t pc) const;
  // Differs between all the translators that a process ever has.
  uint64_t id() const;
  // The time that callers have spent in BlockAt.
  double waited_seconds() const;
  void AddStatistics(ProgramStatistics& statistics) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wavejit
