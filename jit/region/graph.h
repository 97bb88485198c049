#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "jit/instruction_set.h"
#include "jit/region/liveness.h"
#include "jit/slot.h"
#include "lib/machine/declared_registers.h"

namespace wavejit::jit {

// All the code that a wave can reach from one PC without a computed jump. Its PCs count from there,
// so it holds wherever the code is loaded. It keeps no pointer into that code.
struct RegionGraph {
  struct Instruction {
    decltype(Decoded::halves) halves;
    Placement placement;
    Effects effects;
    llvm::SmallVector<uint8_t, 2> approximations;  // Places in InstructionSet::approximate().
    bool is_called = false;  // The region calls its pattern, rather than holding a copy.
    bool is_shared = false;  // Every active lane computes the same in it.
    bool releases = false;   // It waits for a store, which no later one may then pass.

    // Whether it can be run for one lane at a time.
    bool IsLanewise() const {
      return !is_called && !effects.needs_wave && (!effects.reads_first_lane || is_shared) &&
             effects.mode == placement.mode;
    }
  };

  // The index of a node, or nothing for code outside the region.
  using Edge = std::optional<unsigned>;

  // Masks that together have every lane, by their first registers.
  using Cover = std::bitset<kScalarRegisters>;

  // A basic block.
  struct Node {
    std::vector<Instruction> instructions;
    std::vector<Edge> exits;  // One for each of the last instruction's.
    Edge next;
    bool falls_through = true;
    unsigned predecessors = 0;
    Edge last_of_loop;  // The last node that branches back to this one.
    bool is_entry =
        false;  // Whether a wave can start here. It then finds every register in memory.
    bool has_leaps = false;  // For its loop's stragglers. Set once its function is compiled.
    unsigned function = 0;
    Live live_in;
    Live live_out;
    std::vector<Cover> covers;  // On every path from the root.

    llvm::SmallVector<unsigned, 2> Successors() const;
    // A wave that is out of fuel stops at such a branch.
    bool GoesBackTo(const Node& target) const {
      return static_cast<int64_t>(target.start().pc - instructions.back().placement.pc) <= 0;
    }
    bool ReadsAhead() const;
    bool Writes(Effects::Registers Effects::* file, unsigned number) const;
    const Placement& start() const { return instructions.front().placement; }
  };

  Geometry geometry;
  DeclaredRegisters registers;
  std::vector<Node> nodes;  // In the order of their PCs. None if the first instruction cannot run.
  unsigned root = 0;
  unsigned functions = 0;
  std::vector<unsigned> shortcut;  // See shortcut_path.h.
  GroupShape shortcut_shape;
  // The registers that its instructions name, or that differ from wave to wave. A call makes all
  // others live too, but a shortcut can leave them in memory.
  Live named;
};

// Gives the code from an offset to the end of its mapping.
using CodeReader = std::function<std::span<const uint8_t>(uint64_t offset)>;

// What is known of the waves that a region serves.
struct RegionWaves {
  uint32_t mode;
  bool start_full;    // Every lane is active at the root.
  bool are_observed;  // Every register is live when one ends.
};

RegionGraph ExploreRegion(InstructionSet& set, const DeclaredRegisters& registers,
                          const CodeReader& read, const RegionWaves& waves,
                          size_t max_instructions);

}  // namespace wavejit::jit
