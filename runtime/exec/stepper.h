#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "runtime/exec/executor.h"

namespace wavejit {

enum class StepResult : uint8_t { kContinue, kBarrier, kEnded, kFault };

// The first wave of a dispatch, alone and under the caller's control. It passes through barriers.
class Stepper {
 public:
  static absl::StatusOr<std::unique_ptr<Stepper>> Create(const Program& program,
                                                         const AddressSpace& memory,
                                                         const Dispatch& dispatch);
  ~Stepper();

  // Executes one instruction, waits and other no-ops included.
  StepResult Step();
  // Executes until the wave ends or faults. Every register keeps its final value.
  StepResult Run(Tier tier);

  uint64_t pc() const;
  void set_pc(uint64_t pc);
  bool scc() const;
  void set_scc(bool scc);
  uint32_t mode() const;
  void set_mode(uint32_t mode);
  // The 128 scalar registers by operand number: VCC is 106 and EXEC is 126.
  std::span<uint32_t> sgprs();
  // Every vector register of the target, as [register][lane].
  std::span<uint32_t> vgprs();
  std::span<uint8_t> lds();

  const Dispatch& dispatch() const;
  // The instruction at `pc`, as text.
  std::string Describe(uint64_t pc) const;
  uint64_t wave_instructions() const;
  const std::optional<Fault>& fault() const;

 private:
  struct State;
  explicit Stepper(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace wavejit
