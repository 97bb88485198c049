#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "jit/engine/block.h"
#include "jit/engine/instruction_set.h"
#include "lib/machine/address_space.h"
#include "lib/machine/declared_registers.h"
#include "llvm/ADT/AddressRanges.h"

namespace wavejit::jit {

// Blocks that link to each other, by PC and MODE.
class BlockTable {
 public:
  // A new block gives its waves back until it is translated.
  Block& At(uint64_t pc, uint32_t mode);
  // The code of the blocks that have slots.
  llvm::AddressRanges TranslatedRanges() const;

 private:
  absl::node_hash_map<std::pair<uint64_t, uint32_t>, Block> blocks_;
};

// Tier 1: turns the code of one address space and set of registers into slots. Not thread-safe.
class Predecoder {
 public:
  struct Totals {
    absl::flat_hash_set<const Pattern*> patterns;
    std::set<std::string> approximate;
    uint64_t instructions = 0;
    double decode_seconds = 0;
    double compile_seconds = 0;
  };

  Predecoder(InstructionSet& set, const DeclaredRegisters& registers, const AddressSpace& memory)
      : set_(set), registers_(registers), memory_(memory) {}

  InstructionSet& set() const { return set_; }
  const DeclaredRegisters& registers() const { return registers_; }
  // From `pc` to the end of its mapping; empty if no instruction can be there.
  // The caller may rely on the first `bytes`.
  std::span<const uint8_t> CodeAt(uint64_t pc, uint64_t bytes = kMaxInstructionBytes);
  // Whether memory still holds all that was relied on.
  bool IsCurrent() const;

  // Fills in the slots of the table's block, if it has none yet.
  absl::StatusOr<Block*> BlockAt(BlockTable& table, uint64_t pc, uint32_t mode);
  // Whether most of the first patterns from here would have to be compiled.
  absl::StatusOr<bool> LacksPatternsAt(uint64_t pc, uint32_t mode);
  // A block of at most `count` instructions, whose first() slot always gives the wave back.
  absl::StatusOr<Block*> InstructionsAt(uint64_t pc, uint32_t mode, unsigned count);
  // One instruction for a region to call. The region itself notes whether an approximate one ran.
  absl::StatusOr<Block*> CalledInstructionAt(uint64_t pc, uint32_t mode);

  Totals totals;

 private:
  absl::StatusOr<Block*> Translate(BlockTable& table, uint64_t pc, uint32_t mode, unsigned limit);

  InstructionSet& set_;
  const DeclaredRegisters registers_;
  const AddressSpace& memory_;
  std::map<uint64_t, std::string> lines_;  // Copies, by address.
  std::map<unsigned, BlockTable> by_count_;
  BlockTable called_instructions_;
};

}  // namespace wavejit::jit
