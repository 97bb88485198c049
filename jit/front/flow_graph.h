#pragma once

#include <deque>
#include <functional>

#include "jit/front/liveness.h"
#include "lib/machine/declared_registers.h"

namespace wavejit::jit {

// All the code that a wave can reach from one PC, through calls too, wherever constants say where
// it goes. It holds wherever the code is loaded, and keeps no pointer into that code.
struct FlowGraph {
  // The index of a node, or nothing for code outside the region.
  using Edge = std::optional<unsigned>;

  // A basic block. A function that is called from two places has two sets of them.
  struct Node {
    const Placement& start() const { return instructions.front().placement; }
    const Effects& last() const { return *instructions.back().effects; }
    llvm::SmallVector<unsigned, 2> Successors() const;

    std::vector<RegionInstruction> instructions;
    std::vector<Edge> exits;  // One for each of the last instruction's.
    Edge next;
    // Its computed jump may go elsewhere than its edge, and then leaves the region.
    bool may_stray = false;
    bool starts_loop = false;
    ScalarSet scalars_in_loop;  // What that loop writes.
    VectorSet vectors_in_loop;
    double frequency = 1;  // A guess, for each wave.
    Live live_in;
    Live live_out;
  };

  // Whether a wave leaves it only by ending or by a fault.
  bool IsClosed() const;
  // Fills in `has_all_lanes` and the liveness. With `observed`, every register is live when a wave
  // ends.
  void Analyze(bool starts_full, bool observed);

  RegisterFile file;
  DeclaredRegisters registers;
  // The root is first, and only a loop's edges go back. None if the first instruction cannot run.
  std::vector<Node> nodes;
  bool is_reducible = true;
  std::deque<Effects> effects;
};

// Gives the code from an offset to the end of its mapping.
using CodeReader = std::function<std::span<const uint8_t>(uint64_t offset)>;

FlowGraph ExploreFlow(Decoder& decoder, const DeclaredRegisters& registers, const CodeReader& read,
                      uint32_t mode, size_t max_instructions);

}  // namespace wavejit::jit
