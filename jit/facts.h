#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jit/slot.h"
#include "lib/pcode/syntax.h"

namespace wavejit::jit {

// One instruction, for those who watch it run. Registers that it picks at run time are left out.
struct Facts {
  // The arguments of pcode's `wait_for`.
  struct Wait {
    unsigned kinds;
    unsigned count;
  };

  const Slot* slot = nullptr;  // Runs it alone, and gives the wave back.
  std::string text;
  pcode::Unit unit = pcode::Unit::kSalu;
  bool crosses_lanes = false;
  bool merges_half = false;  // It reads its destination only to keep the other half.
  std::vector<uint16_t> scalar_reads;
  std::vector<uint16_t> scalar_writes;
  std::vector<uint16_t> vector_reads;
  std::vector<uint16_t> vector_writes;
  std::vector<Wait> waits;
};

class Predecoder;
// Leaves the slot null.
Facts FindFacts(Predecoder& predecoder, uint64_t pc, uint32_t mode);

}  // namespace wavejit::jit
