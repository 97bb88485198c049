#pragma once

#include <vector>

#include "jit/region/graph.h"

namespace wavejit::jit {

// A node's instructions, with lane-wise arithmetic gathered into runs. Each run becomes one loop
// over the wave's host vectors, where otherwise every instruction is repeated for each of them.
struct ChunkSchedule {
  static constexpr unsigned kMaxWrittenRegisters = 128;  // In one run.

  // Each has the count of its place in the node, which leaves out called instructions.
  std::vector<RegionGraph::Instruction> instructions;
  // For each instruction, the length of the run that starts there, or 0.
  std::vector<unsigned> runs;
};

ChunkSchedule ScheduleChunks(llvm::ArrayRef<RegionGraph::Instruction> block,
                             const Geometry& geometry);

}  // namespace wavejit::jit
