#pragma once

#include <string>
#include <vector>

#include "lib/machine/constant_load.h"

namespace wavejit::jit {

// All of a region but its native code, which comes in pieces. It holds wherever the code is loaded.
struct RegionPlan {
  struct Range {
    uint64_t pc;
    uint64_t bytes;
  };

  struct Call {
    uint64_t pc;
    uint64_t mode;
  };

  struct Start {
    uint64_t pc;
    uint64_t piece;
  };

  struct Sizes {
    uint32_t pieces = 0;  // None if the region cannot be compiled.
    uint32_t frame_bytes = 0;
    uint32_t shared_bytes = 0;
    uint32_t instructions = 0;
    uint32_t nodes = 0;
    uint32_t has_barriers = 0;
  };

  std::string Serialize() const;
  // The bytes must be what Serialize gave.
  static RegionPlan Parse(std::string_view bytes);

  Sizes sizes;
  std::vector<Range> ranges;
  std::vector<char> code;  // The bytes of the ranges.
  std::vector<uint32_t> pieces_of_entries;
  std::vector<Start> starts;  // Of the GPU code's blocks.
  std::vector<Call> calls;
  std::vector<ConstantLoad> constant_loads;
};

}  // namespace wavejit::jit
