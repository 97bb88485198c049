#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/wave.h"

namespace wavejit {

// The ids of a workgroup's work-items, in the order of its waves' lanes and padded with zeros.
struct alignas(64) WorkItemIds {
  // kPacked is as v0 has them: x, y and z in fields of kFieldBits.
  enum Row : uint8_t { kPacked, kX, kY, kZ };
  static constexpr unsigned kRows = 4;
  static constexpr unsigned kFieldBits = 10;
  static constexpr unsigned kMaxItems = 1 << kFieldBits;

  std::array<std::array<uint32_t, kMaxItems + kMaxLanes>, kRows> rows;
  std::array<uint32_t, kRows> highest;
};

}  // namespace wavejit
