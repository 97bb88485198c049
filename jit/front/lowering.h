#pragma once

#include <span>

#include "jit/front/facts.h"
#include "jit/front/register_state.h"

namespace wavejit::jit {

// Where a wave goes if `condition` holds. A jump is kContinue.
struct Exit {
  Stop why;
  ir::Node* condition;
  ir::Node* pc;
};

// What is left for the caller to do once an instruction has stored its results, and what the IR
// does not show.
struct Outcome {
  std::vector<Exit> exits;     // In order; past them, the wave goes on to the next instruction.
  ir::Node* mode = nullptr;    // MODE, if the instruction sets it.
  ir::Node* rare = nullptr;    // Where it holds, no access was made. See CallsRareAccesses.
  bool unsupported = false;    // Whatever the registers hold.
  bool faults = false;         // Likewise.
  bool crosses_lanes = false;  // It may use inactive lanes.
  std::vector<Facts::Wait> waits;
  unsigned counter = 0;
  bool is_marked_atomic = false;
};

// Evaluates an instruction's pcode as far as it can, and builds IR for the rest. A dual-issue pair
// has two halves.
Outcome LowerInstruction(RegisterState& state, std::span<const pcode::Semantics* const> halves,
                         const Placement& placement);

}  // namespace wavejit::jit
