#pragma once

#include "jit/front/decoder.h"
#include "jit/front/facts.h"
#include "jit/front/halves.h"
#include "lib/machine/wave.h"
#include "llvm/ADT/SmallVector.h"

namespace wavejit::jit {

// What one lane's bit of a mask register becomes, as truth tables. Their variables are that lane's
// bits of the masks that an instruction reads or writes, and of values that are not followed.
struct MaskLogic {
  uint16_t number;  // Of the mask's first register.
  uint64_t before;
  uint64_t after;
};

// What an instruction does to a wave, whatever the registers hold.
struct Effects {
  using ExecChange = Facts::ExecChange;
  using enum Facts::ExecChange;

  struct Exit {
    Stop why;
    bool always;
    std::optional<uint64_t> distance;  // From the instruction, unless it is computed.
    bool if_no_lane;                   // It is taken when EXEC is 0.
  };

  using Registers = llvm::SmallVector<uint16_t, 4>;

  // Whether it jumps, and saves the way back.
  bool IsCall() const {
    return !scalar_writes.empty() && exits.size() == 1 && exits[0].why == Stop::kContinue;
  }
  bool FallsThrough() const { return !faults && std::ranges::none_of(exits, &Exit::always); }

  Registers scalar_reads;
  Registers scalar_writes;
  Registers vector_reads;
  Registers vector_writes;
  Registers overwritten;  // Those of `vector_writes` that every active lane gets.
  // It computes a register's number, so it may reach any.
  bool indexes_scalars = false;
  bool indexes_vectors = false;
  ExecChange exec = kKeeps;
  // For each mask that it combines bit by bit, or writes. None if they are too many.
  std::vector<MaskLogic> masks;
  bool crosses_lanes = false;
  bool takes_pc = false;  // Into a register.
  bool reaches_memory = false;
  bool stores = false;
  bool swaps = false;           // An atomic with two operands.
  bool changes_global = false;  // It writes global memory, or expects another wave to.
  bool reads_global = false;    // With a load or an atomic.
  bool polls = false;
  bool has_effect = false;
  bool unsupported = false;
  bool faults = false;   // Always, as a trap does.
  bool is_long = false;  // Too long to copy wherever it is used.
  std::vector<Facts::Wait> waits;
  unsigned counter = 0;
  bool is_marked_atomic = false;
  RegisterHalves halves;  // If they were asked for.
  std::vector<Exit> exits;
  std::optional<uint32_t> mode;  // Afterwards, unless it is computed.
};

// Reads them off the instruction's IR. The specs must have it.
Effects FindEffects(const RegisterFile& file, const Decoded& decoded, uint32_t mode,
                    bool with_halves = false);

}  // namespace wavejit::jit
