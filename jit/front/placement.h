#pragma once

#include <cstdint>

#include "lib/pcode/generation.h"

namespace wavejit::jit {

// All that is known of an instruction when it is decoded.
struct Placement {
  pcode::Words words = {};
  uint64_t pc = 0;
  uint64_t next_pc = 0;
  uint32_t mode = 0;
  uint32_t count = 0;  // Instructions since the start of the block, with this one.
};

// A part of a Placement. The first few are its words.
enum class Input : uint8_t { kPc = std::tuple_size_v<pcode::Words>, kNextPc, kMode, kCount };

inline uint64_t ReadInput(const Placement& placement, Input input) {
  switch (input) {
    case Input::kPc:
      return placement.pc;
    case Input::kNextPc:
      return placement.next_pc;
    case Input::kMode:
      return placement.mode;
    case Input::kCount:
      return placement.count;
  }
  return placement.words[static_cast<size_t>(input)];
}

}  // namespace wavejit::jit
