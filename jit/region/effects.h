#pragma once

#include <optional>
#include <vector>

#include "jit/decoder.h"
#include "jit/facts.h"
#include "jit/lower/wave_state.h"

namespace wavejit::jit {

// What an instruction does to a wave, whatever the registers hold. Its PCs count from the region's.
struct Effects {
  enum ExecChange : uint8_t { kKeeps, kNarrows, kWidens, kReplaces };
  struct Exit {
    Stop why;
    bool always;
    std::optional<uint64_t> pc;  // Unless it is computed.
    std::optional<bool>
        if_any_lane;  // For a test of EXEC alone, whether it is taken unless that is 0.
  };
  using Registers = llvm::SmallVector<uint16_t, 4>;

  // Whether it jumps to a computed place, and saves the way back.
  bool IsCall() const {
    return !scalar_writes.empty() &&
           llvm::any_of(exits, [](const Exit& each) { return each.why != Stop::kEnd && !each.pc; });
  }

  Registers scalar_reads;
  Registers scalar_writes;
  Registers vector_reads;
  Registers vector_writes;
  Registers overwritten;  // Those of `vector_writes` that every active lane gets.
  ExecChange exec = kKeeps;
  bool crosses_lanes = false;
  bool needs_wave = false;        // It cannot be run for one lane at a time.
  bool reads_first_lane = false;  // The first active one, which alone does not set `needs_wave`.
  bool uses_lane = false;         // Its number, or its bit of a mask.
  bool indexed = false;           // It computes a register's number, so it may reach any.
  bool ends_idiom = false;
  bool stores = false;
  bool swaps = false;
  bool changes_global = false;  // It writes global memory, or expects another wave to.
  bool reads_ahead = false;     // The region sets this in loops that leave global memory as it is.
  bool has_all_lanes = false;   // And this where EXEC is full before it.
  bool has_effect = false;
  bool unsupported = false;
  bool faults = false;  // Always, as a trap does.
  std::vector<Facts::Wait> waits;
  unsigned counter = 0;
  std::optional<uint32_t> site;  // Its number, if it reaches memory. The region chooses that.
  std::vector<Exit> exits;
  std::optional<uint32_t> mode;  // Afterwards, unless it is computed.
  unsigned cost = 0;             // IR instructions.
  unsigned blocks = 0;           // And basic blocks.
};

// Lowers the instruction into `scratch` to see what it does, and leaves nothing there.
Effects FindEffects(llvm::Module& scratch, const Geometry& geometry, const Decoded& decoded,
                    const Placement& placement);

// The distance from `base` to `pc`, if it is a constant.
std::optional<uint64_t> OffsetFrom(const Value& base, const Value& pc);

}  // namespace wavejit::jit
