#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jit/lower/wave_state.h"

namespace wavejit::jit {

// Where a wave goes if `condition` holds. A jump is kContinue.
struct Exit {
  Stop why;
  Value condition;
  Value pc;
};

// What is left for the caller to do once an instruction has stored its results.
struct Outcome {
  std::vector<Exit> exits;    // In order; past them, the wave goes on to the next instruction.
  std::optional<Value> mode;  // MODE, if the instruction sets it.
  bool has_effect = false;
  bool unsupported = false;  // Whatever the registers hold.
  bool faults = false;       // Whatever the registers hold.
};

// Evaluates an instruction's pcode as far as it can, and emits IR for the rest. A dual-issue pair
// has two halves.
Outcome LowerInstruction(Builder& builder, WaveState& state,
                         std::span<const pcode::Semantics* const> halves,
                         const Placement& placement);

}  // namespace wavejit::jit
