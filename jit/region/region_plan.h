#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jit/slot.h"

namespace wavejit::jit {

// Enters a region's function.
struct RegionSlot {
  Slot slot;
  uint64_t base;             // The address from which the region's PCs count.
  const Slot* const* table;  // The region's entries, then the instructions that it calls.
  uint32_t entry;
};

// All of a region but its native code, which comes in pieces: one for each function, and then any
// shortcut. It holds wherever the code is loaded.
struct RegionPlan {
  struct Place {
    uint64_t pc;
    uint32_t mode;
    uint32_t function;
  };
  struct Range {
    uint64_t pc;
    uint64_t bytes;
  };

  std::vector<Range> ranges;
  std::vector<char> code;  // The bytes of the ranges.
  std::vector<Place> entries;
  uint32_t root = 0;  // The entry that `live_in` is for.
  std::vector<Place> calls;
  LiveIn live_in;
  uint32_t functions = 0;

  bool has_shortcut() const { return live_in.shortcut_needs.shape.run != 0; }
  std::string Serialize() const;
  // The bytes must be what Serialize gave.
  static RegionPlan Parse(std::string_view bytes);
};

}  // namespace wavejit::jit
