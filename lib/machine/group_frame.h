#pragma once

#include "lib/machine/wave.h"
#include "lib/machine/work_item_ids.h"

namespace wavejit {

// What a kernel's region knows of a workgroup. The values that its waves share follow this.
//
// While `budget` lasts, native code gives each wave its turn up to the next barrier, and so runs
// the kernel in phases. It then goes on to the next workgroups in the row.
struct alignas(64) GroupFrame {
  static constexpr unsigned kMaxWaves = WorkItemIds::kMaxItems / 32;

  // Values of Wave::entry in a kernel's region.
  enum Entry : uint32_t { kLaunchEntry = 1, kGroupEntry, kWaveEntry, kEnded = UINT32_MAX };

  // The scalar registers that waves start with come first in `words`.
  static constexpr unsigned kItemsWord = kScalarRegisters;
  static constexpr unsigned kUnusedWord = kItemsWord + 1;
  static constexpr unsigned kFirstConstantWord = kUnusedWord + 1;
  static constexpr unsigned kWords = 512;

  int64_t budget;  // Instructions. If a turn would leave it negative, that turn is the last.
  Wave* current;   // When native code returns.
  const WorkItemIds* ids;
  uint32_t index;  // Of the wave whose turn it is.
  uint32_t count;
  uint32_t phase;    // How many barriers all the waves have passed.
  uint32_t waiting;  // Whether any has reached the next.
  uint32_t later_groups;
  uint32_t row_word;  // The next workgroup has `row_step` more in this word.
  uint32_t row_step;
  std::array<uint32_t, kMaxWaves> entries;  // Where each wave goes on.
  std::array<Wave*, kMaxWaves> waves;       // Without barriers, they are all the same.
  std::array<uint32_t, kWords> words;
};

}  // namespace wavejit
